import { Duration } from 'luxon';
import { note } from '../../output';

const TERMINAL_EVERY_MS = 250;
const LOG_EVERY_MS = 5000;

const number = (value: number): string => Math.round(value).toLocaleString('en');

function progressLine(done: number, total: number, elapsedMs: number): string {
  const rate = done / (elapsedMs / 1000);
  const left =
    done > 0 ? `, ${Duration.fromMillis((Math.max(0, total - done) / rate) * 1000).toFormat('h:mm:ss')} left` : '';
  return `${number(done)} of ${number(total)} links, ${number(rate)} a second${left}`;
}

/** One line that is redrawn on a terminal, and a line now and then in a log. */
export class Progress {
  done = 0;
  private readonly timer: NodeJS.Timeout;

  constructor(total: number) {
    const start = performance.now();
    const { isTTY } = process.stderr;
    const show = (): void => {
      const line = progressLine(this.done, total, performance.now() - start);
      // The cursor goes back to the start, so that a message can overwrite the line.
      if (isTTY) process.stderr.write(`\x1b[K${line}\r`);
      else note(line);
    };
    this.timer = setInterval(show, isTTY ? TERMINAL_EVERY_MS : LOG_EVERY_MS).unref();
  }

  end(): void {
    clearInterval(this.timer);
    if (process.stderr.isTTY) process.stderr.write('\x1b[K');
  }
}
