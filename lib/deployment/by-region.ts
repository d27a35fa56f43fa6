import { Token } from 'aws-cdk-lib';
import { InvalidProp } from '../checks';

export type PerRegion<T> = Readonly<Partial<Record<string, T>>>;

/** The region in an ARN that is known at synthesis, or else that of the stack which makes the resource. */
export function regionOf(resource: object, arn?: string): string | undefined {
  const { env } = resource as { env?: { region?: string } };
  const region = arn && !Token.isUnresolved(arn) ? arn.split(':')[3] : env?.region;
  return region && !Token.isUnresolved(region) ? region : undefined;
}

/** Indexes the resources that a prop lists by their regions, and allows one in each of `regions`. */
export function byRegion<T extends object>(
  prop: string,
  resources: readonly T[] = [],
  regions: readonly string[],
  arnOf?: (resource: T) => string,
): PerRegion<T> {
  const sorted: Record<string, T> = {};
  resources.forEach((resource, index) => {
    const region = regionOf(resource, arnOf?.(resource));
    const refuse = (fix: string): InvalidProp => new InvalidProp(`The region of ${prop}[${index}]`, region, fix);
    if (!region) throw refuse('give its full ARN, or give its stack an env with a region');
    if (!regions.includes(region))
      throw refuse(`it can be used only in its own region, so give one in ${regions.join(' or ')}`);
    if (sorted[region]) throw refuse('give at most one for each region');
    sorted[region] = resource;
  });
  return sorted;
}
