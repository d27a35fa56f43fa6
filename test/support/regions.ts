import { slotOf } from '../../core/regions/slots';

export const [US, EU, AP] = ['us-east-1', 'eu-west-1', 'ap-southeast-1'];

/** Settings for the home region and these others. */
const withRegions = (...others) => ({ homeRegion: US, regions: [{ region: US, slot: 0 }, ...others] });

export const TWO_REGIONS = withRegions({ region: EU, slot: 1 });
export const SECOND_PAUSED = withRegions({ region: EU, slot: 1, paused: true });
export const THREE_REGIONS = withRegions({ region: EU, slot: 1 }, { region: AP, slot: 2 });
export const THIRD_PAUSED = withRegions({ region: EU, slot: 1 }, { region: AP, slot: 2, paused: true });

let serial = 0;

/** A new alias in that slot. */
export function aliasIn(slot) {
  for (;;) {
    const alias = `alias-${serial++}`;
    if (slotOf(alias) === slot) return alias;
  }
}
