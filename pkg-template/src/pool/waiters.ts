/** The promises of `idle` and `waitingBelow`, shared by all who wait for the same thing. */
export class Waiters {
  private readonly byThreshold = new Map<number, { promise: Promise<void>; resolve: () => void }>();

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
