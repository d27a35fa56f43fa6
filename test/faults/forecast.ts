import { counterCode } from '../../core/codes/slot-code';
import { LEASE_SIZE } from '../../lambdas/api/codes/lease';
import { isLinkPut } from '../support/stack';

/** Follows each region's counter, and gives a function that tells the code which a region is about to generate. */
export function forecast(cloud, { regions }) {
  const secret = cloud.secret('shortstack/code-key');
  const numbers = new Map();
  const upcoming = new Map();
  const expect = (region, number) => {
    const code = counterCode(number, { slot: regions.find((each) => each.region === region).slot, length: 6, secret });
    numbers.set(code, number);
    upcoming.set(region, code);
  };
  cloud.onChange(({ region, newImage }) => {
    if (newImage?.leased?.N >= LEASE_SIZE) expect(region, BigInt(newImage.leased.N - LEASE_SIZE));
  });
  cloud.onCall((call) => {
    const item = isLinkPut(call) && call.input.Item;
    const number = item?.strategy?.S === 'counter' ? numbers.get(item.short_code.S) : undefined;
    if (number !== undefined) expect(call.region, number + 1n);
  });
  return (region) => upcoming.get(region);
}
