import type { Driver } from './driver.js';
import type { Pool } from './pool.js';

/** `undefined` if it is idle now. */
export function whenIdle({ driver }: Pool): Promise<void> | undefined {
  return driver?.wasm.is_busy(driver.address) ? (driver.waiters ??= new Waiters(driver)).until(0) : undefined;
}

/** At least `count` wait now. */
export function whenWaitingBelow({ driver }: Pool, count: number): Promise<void> | undefined {
  driver?.wasm.want_room(driver.address, count);
  return driver && (driver.waiters ??= new Waiters(driver)).until(count);
}

/** The promises of `idle` and `waitingBelow`, shared by all who wait for the same thing. */
export class Waiters {
  private readonly byThreshold = new Map<number, { promise: Promise<void>; resolve: () => void }>();

  constructor(private readonly driver: Driver) {}

  onRoom(): void {
    const { wasm, address } = this.driver;
    wasm.want_room(address, this.release(wasm.gauges(address)[2]));
  }

  /** Resolved by the first `release` below `threshold`. */
  until(threshold: number): Promise<void> {
    let waiter = this.byThreshold.get(threshold);
    if (!waiter) {
      let resolve!: () => void;
      waiter = { promise: new Promise(onRelease => (resolve = onRelease)), resolve };
      this.byThreshold.set(threshold, waiter);
    }
    return waiter.promise;
  }

  /** Returns the highest threshold still waited for, or 0. */
  release(level: number): number {
    let highest = 0;
    for (const [threshold, { resolve }] of this.byThreshold) {
      if (level < threshold) {
        this.byThreshold.delete(threshold);
        resolve();
      } else highest = Math.max(highest, threshold);
    }
    return highest;
  }
}
