import type { Entry } from '../options/entry.js';
import type { BatchOwner, Collector } from '../pool/collector.js';
import type { Driver } from '../pool/driver.js';
import type { Result } from '../types.js';

type OnBatchEnd = ((batchId: unknown, results: unknown) => unknown) | undefined;

/** A batch of a `BatchTaskPool`, which takes more tasks until it completes. */
export class NamedBatch implements BatchOwner {
  readonly results: unknown[] = [];
  readonly callbacks = new Set<OnBatchEnd>();
  private readonly handle: number;

  constructor(
    readonly driver: Driver,
    readonly complete: () => void,
  ) {
    this.handle = driver.adopt(driver.wasm.open_batch(driver.address, false), this);
  }

  /** `announce` calls a task's callbacks, and returns the result that they got. */
  extend(entries: Entry[], announce: (entry: Entry, result: Result, endsRun: boolean) => unknown): void {
    const { results } = this;
    const collector: Collector = {
      settle(index, result, _isCancelled, entry, endsRun) {
        results[index] = announce(entry as Entry, result, endsRun);
      },
    };
    for (const entry of entries)
      this.driver.submit(entry, this.handle, collector, results.push(undefined) - 1, undefined);
  }
}
