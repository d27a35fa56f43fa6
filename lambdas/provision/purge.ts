import { EVERYTHING } from '../../core/links/purge';
import { invalidate } from '../aws/cloudfront';
import type { Provider } from './provider';

export const purgeEverything: Provider<'Custom::Purge'> = async ({ distributionId }) => {
  await invalidate(distributionId, [EVERYTHING]);
  return { id: 'purge' };
};
