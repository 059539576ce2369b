import type { Work } from '../options/entry.js';
import type { Settings } from '../options/settings.js';
import { notify } from '../runtime/report.js';
import type { PoolEvents } from '../types.js';
import { type Driver, leaseDriver } from './driver.js';
import { promiseToShare } from './intake.js';

export type Listener<E> = (event: E) => unknown;

/** Each subscription is an object of its own, so that one function can be subscribed twice. */
type Listeners = { [E in keyof PoolEvents]?: Set<{ listener: Listener<PoolEvents[E]> }> };

/**
 * What a pool is between bursts of work: settings, listeners and totals. It holds a driver, and through that any
 * WebAssembly memory, only while the scheduler has something to remember. So there is nothing to free.
 */
export class Pool {
  driver: Driver | undefined = undefined;
  listeners: Listeners | undefined = undefined;
  succeeded = 0;
  failed = 0;
  cancelled = 0;
  merged = 0;
  retried = 0;
  throttled = 0;

  constructor(public settings: Settings) {}

  lease(): Driver {
    return (this.driver ??= leaseDriver(this));
  }

  add(work: Work): Promise<unknown> {
    const driver = this.lease();
    const shared = typeof work === 'function' ? undefined : promiseToShare(driver, work);
    if (shared) return shared as Promise<unknown>;
    let resolve!: (value: unknown) => void, reject!: (error: unknown) => void;
    const promise = new Promise((onValue, onError) => {
      resolve = onValue;
      reject = onError;
    });
    driver.submit(work, 0, resolve, reject, promise);
    return promise;
  }

  /** A listener added meanwhile waits for the next event, and one removed meanwhile is not called. */
  emit<E extends keyof PoolEvents>(event: E, payload: PoolEvents[E]): void {
    const subscriptions = this.listeners?.[event];
    if (!subscriptions) return;
    for (const subscription of [...subscriptions]) {
      if (subscriptions.has(subscription)) notify(subscription.listener, undefined, payload);
    }
  }
}
