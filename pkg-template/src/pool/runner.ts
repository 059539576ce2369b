import type { Entry, Work } from '../options/entry.js';
import { whenSettled } from '../runtime/report.js';
import type { Conveyor } from './collector.js';
import type { Driver } from './driver.js';

const MOST_SPARES = 64;
const spares: Runner[] = [];

/**
 * Waits for one attempt. Runners are reused, since making two closures for each attempt costs more than scheduling it.
 * One is reused only after its attempt's promise has settled, so a late answer cannot reach another task.
 */
export class Runner {
  /** Cleared when the driver stops caring how the attempt ends. */
  driver: Driver | undefined = undefined;
  run = 0;
  work: Work | undefined = undefined;
  attempt = 0;
  conveyor: Conveyor | undefined = undefined;
  /** Counts its attempts, so that a context can tell whether its own is the current one. */
  turn = 0;
  isAborted = false;
  /** What the attempt waits on that must not outlast it: the promise of its last child, or of its `fetch`. */
  deferred: (() => void) | undefined = undefined;
  private controller: AbortController | undefined = undefined;

  private readonly onValue = (value: unknown): void => {
    if (!this.conveyor?.passToNextItem(this, value)) this.driver?.attempts.succeed(this, value);
  };
  private readonly onError = (error: unknown): void => this.driver?.attempts.fail(this, error);

  get entry(): Entry | undefined {
    return typeof this.work === 'function' ? undefined : this.work;
  }

  await(returned: unknown): void {
    whenSettled(returned, this.onValue, this.onError);
  }

  ownController(): AbortController {
    return (this.controller ??= new AbortController());
  }

  abort(reason: unknown): void {
    this.isAborted = true;
    this.ownController().abort(reason);
  }

  resume(): void {
    const { deferred } = this;
    this.deferred = undefined;
    deferred?.();
  }

  detach(): void {
    this.driver = this.work = this.conveyor = undefined;
    if (this.deferred) this.resume();
  }

  nextTurn(): void {
    this.turn++;
    this.controller = undefined;
  }

  /** The attempt has ended. An aborted runner stays with its context, whose signal may be read later. */
  release(): void {
    this.detach();
    if (this.isAborted) return;
    this.nextTurn();
    if (spares.length < MOST_SPARES) spares.push(this);
  }
}

export function takeRunner(): Runner {
  return spares.pop() ?? new Runner();
}
