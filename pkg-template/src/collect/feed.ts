import { checkType } from '../options/check.js';
import { Entry, type Run } from '../options/entry.js';
import { Cell } from '../pool/callers.js';
import type { BatchOwner, Collector, Conveyor } from '../pool/collector.js';
import { Context } from '../pool/context.js';
import type { Driver } from '../pool/driver.js';
import { submit } from '../pool/intake.js';
import type { Pool } from '../pool/pool.js';
import type { Runner } from '../pool/runner.js';
import { firstAborted, unwatch, watch, type Watcher } from '../pool/signals.js';
import type { Mapper, Result } from '../types.js';
import { checkItems, type Items, type Reader, Source } from './source.js';

const callMapper: Run = (entry, context, item, index) => {
  const mapper = entry.task as Mapper<unknown, unknown>;
  return mapper(item, index, context);
};

/** What `map` and `stream` share: items go from a source to the scheduler as it asks for them. */
export abstract class Feed implements BatchOwner, Collector, Conveyor, Reader, Watcher {
  protected readonly source: Source;
  protected readonly signals: AbortSignal[] | undefined;
  /** Between `open` and `complete`. */
  protected driver: Driver | undefined = undefined;
  protected batch = 0;
  private readonly mapper: Mapper<unknown, unknown>;
  /** One entry serves every item. */
  private readonly entry: Entry;
  private readonly pool: Pool;

  constructor(pool: Pool, items: Items<unknown>, mapper: unknown, options: Record<string, unknown>) {
    checkItems(items);
    this.pool = pool;
    this.mapper = checkType('fn', mapper, 'function');
    const entry = (this.entry = new Entry(mapper, pool.settings).read(options));
    this.signals = entry.signals;
    entry.signals = undefined;
    entry.run = callMapper;
    entry.conveyor = this;
    this.source = new Source(items, this);
  }

  abstract take(index: number, value: unknown): void;
  abstract onSourceError(error: unknown): void;
  abstract interrupt(reason: unknown): void;
  protected abstract onFailure(index: number, error: unknown): void;
  protected abstract onComplete(): void;

  /** `buffer` is NaN for the default. */
  protected open(stopsOnError: boolean, buffer: number): void {
    const driver = (this.driver = this.pool.lease());
    this.batch = driver.adopt(driver.wasm.open_feed(driver.address, stopsOnError, buffer), this);
    const aborted = firstAborted(this.signals);
    if (aborted) driver.wasm.cancel_batch(driver.address, this.batch, driver.tokenOf(aborted.reason));
    else if (this.signals) watch(this.signals, this);
    if (this.source.array?.length === 0) this.onEnd();
  }

  pull(): void {
    this.source.pull();
  }

  onItem(item: unknown, index: number): void {
    const { driver } = this;
    if (!driver) return;
    submit(driver, this.entry, this.batch, this, index, item);
    // An async source answers in a microtask of its own, so its item need not wait for another.
    driver.drain();
  }

  passToNextItem(runner: Runner, value: unknown): boolean {
    const { driver, pool, source, mapper } = this;
    // A cancelled item can outlive the feed, whose handle may then be another's.
    if (!driver) return false;
    driver.setStarting(true);
    const passes = this.askToPass(driver);
    if (passes) {
      const { cells } = driver.callers;
      const at = runner.run * Cell.Count;
      this.take(cells[at + Cell.First] as number, value);
      pool.succeeded++;
      runner.nextTurn();
      const index = (cells[at + Cell.First] = source.count);
      try {
        runner.await(mapper((cells[at + Cell.Second] = source.shift()), index, new Context(1, pool, runner)));
      } catch (error) {
        runner.await(Promise.reject(error));
      }
    }
    driver.setStarting(false);
    return passes;
  }

  private askToPass(driver: Driver): boolean {
    const { pool, source, batch } = this;
    try {
      if (source.canReadAhead && driver.raw.wants_next_item(driver.address, batch)) source.readAhead();
      const isWatched = pool.listeners && (pool.listeners.start ?? pool.listeners.settle);
      return !isWatched && source.hasItemToSpare && driver.raw.pass_to_next_item(driver.address, batch);
    } catch (error) {
      driver.engine.crash(error);
      return false;
    }
  }

  onEnd(): void {
    const { driver } = this;
    driver?.wasm.close_feed(driver.address, this.batch);
    driver?.schedule();
  }

  settle(index: number, result: Result, isCancelled: boolean): void {
    if (result.success) this.take(index, result.data);
    else if (isCancelled) this.interrupt(result.error);
    else this.onFailure(index, result.error);
  }

  cancel(reason: unknown): void {
    this.driver?.cancelBatch(this.batch, reason);
  }

  complete(): void {
    this.driver = undefined;
    if (this.signals) unwatch(this.signals, this);
    this.onComplete();
  }
}
