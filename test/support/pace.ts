import { setTimeout as sleep } from 'node:timers/promises';

export { sleep };

/** Runs `work(0)` to `work(count - 1)`, `width` at a time, and gives the results in order. */
export async function inParallel(count, width, work) {
  const results = [];
  let next = 0;
  const worker = async () => {
    for (let index = next++; index < count; index = next++) results[index] = await work(index);
  };
  await Promise.all(Array.from({ length: width }, worker));
  return results;
}

/** Repeats `check`, less often the longer it takes, until it stops throwing. Gives its result. */
export async function eventually(check, timeoutMs = 60_000) {
  const start = Date.now();
  for (;;) {
    try {
      return await check();
    } catch (error) {
      const elapsed = Date.now() - start;
      if (elapsed > timeoutMs) throw error;
      await sleep(Math.min(100 + elapsed / 5, 1000));
    }
  }
}

export function tally(values) {
  const counts = {};
  for (const value of values) counts[value] = (counts[value] ?? 0) + 1;
  return counts;
}

export function deferred() {
  let resolve;
  const promise = new Promise((settle) => {
    resolve = settle;
  });
  return { promise, resolve };
}
