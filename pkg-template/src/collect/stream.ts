import { checkOptional, checkOptions, checkSize } from '../options/check.js';
import { SHARED_OPTIONS } from '../options/entry.js';
import { keepBlank } from '../pool/blanks.js';
import { failure, Outcome } from '../pool/outcome.js';
import type { Pool } from '../pool/pool.js';
import { firstAborted } from '../pool/signals.js';
import { noop } from '../runtime/report.js';
import { Feed } from './feed.js';
import { MISSING, Ring } from './ring.js';
import type { Items } from './source.js';

const STREAM_OPTIONS = /* @__PURE__ */ SHARED_OPTIONS.concat('ordered', 'buffer');

type Step = IteratorResult<unknown, undefined>;

const END = /* @__PURE__ */ Symbol();

// V8 knows that an object with these fields in this order has no `then`, and spares the promise a search for one.
const stepOf = (value: unknown): Step => (value === END ? { value: undefined, done: true } : { value, done: false });

interface Asker {
  resolve(step: Step): void;
  reject(error: unknown): void;
  promise: Promise<Step> | undefined;
}

const blankStream = (pool: Pool): StreamFeed => new StreamFeed(pool, [], noop, {});

export function startStream(
  pool: Pool,
  items: Items<unknown>,
  mapper: unknown,
  given: unknown,
): AsyncIterableIterator<unknown> {
  const options = checkOptions('options', given ?? {}, STREAM_OPTIONS);
  const isOrdered = checkOptional('ordered', options.ordered, 'boolean') ?? true;
  const buffer = options.buffer == null ? NaN : checkSize('buffer', options.buffer);
  keepBlank(blankStream);
  return new StreamFeed(pool, items, mapper, options).iterate(isOrdered, buffer);
}

/** Like a generator, it starts at the first `next`, gives the values before a failure, and ends with that. */
class StreamFeed extends Feed {
  private isOrdered = true;
  /** Values and failures not yet consumed, by the turn in which they go out. */
  private ready = new Ring();
  private arrived = 0;
  /** The calls of `next` that wait for an answer, oldest first. */
  private readonly askers: Asker[] = [];
  /** A cancellation, which goes out ahead of what is ready. */
  private interruption: Outcome | undefined = undefined;
  /** The consumer has a value that the scheduler still counts. */
  private isHolding = false;
  private isComplete = false;
  private isOver = false;

  iterate(isOrdered: boolean, buffer: number): AsyncIterableIterator<unknown> {
    this.isOrdered = isOrdered;
    const iterator: AsyncIterableIterator<unknown> = {
      next: () => {
        if (!this.batch && !this.isOver && !this.isComplete) this.open(false, buffer);
        return this.next();
      },
      return: async () => {
        await this.end();
        return stepOf(END);
      },
      [Symbol.asyncIterator]: () => iterator,
    };
    return iterator;
  }

  take(index: number, value: unknown): void {
    if (this.isOver) return;
    this.ready.put(this.isOrdered ? index : this.arrived++, value);
    this.answer();
  }

  onSourceError(error: unknown): void {
    // It comes after every item that was pulled, in either order.
    this.ready.put(this.source.count, failure(error));
    this.onEnd();
    this.answer();
  }

  interrupt(reason: unknown): void {
    this.interruption ??= failure(reason);
    void this.source.close();
    this.answer();
  }

  protected onFailure(index: number, error: unknown): void {
    this.onEnd();
    void this.source.close();
    this.take(index, failure(error));
  }

  protected onComplete(): void {
    this.isComplete = true;
    this.answer();
  }

  private next(): Promise<Step> {
    // The signal is not watched once every item has run.
    const aborted = firstAborted(this.signals);
    if (aborted) this.interruption ??= failure(aborted.reason);
    this.release();
    const value = this.askers.length ? MISSING : this.shift();
    if (value !== MISSING && !Outcome.is(value)) return Promise.resolve(stepOf(value));

    let asker!: Asker;
    const promise = new Promise<Step>((resolve, reject) => (asker = { resolve, reject, promise: undefined }));
    asker.promise = promise;
    if (value === MISSING) this.askers.push(asker);
    else this.throwTo(asker, value);
    return promise;
  }

  /** A value counts against the buffer until the consumer wants another. */
  private release(): void {
    if (!this.isHolding) return;
    this.isHolding = false;
    const { driver } = this;
    if (driver?.raw.consume(driver.address, this.batch)) driver.schedule();
  }

  /** Takes what goes out next: a value, a failure, `END`, or `MISSING` if it has yet to come. */
  private shift(): unknown {
    if (this.isOver) return END;
    const value = this.interruption ?? this.ready.shift();
    if (value === MISSING) return this.isComplete ? END : MISSING;
    this.release();
    this.isHolding = true;
    return value;
  }

  private answer(): void {
    for (let value; this.askers.length && (value = this.shift()) !== MISSING; ) {
      const asker = this.askers.shift() as Asker;
      if (Outcome.is(value)) this.throwTo(asker, value);
      else asker.resolve(stepOf(value));
      if (this.askers.length) this.release();
    }
  }

  private throwTo({ reject, promise }: Asker, failed: Outcome): void {
    // The user asked for a cancellation, so it is not an unhandled rejection.
    if (failed === this.interruption) promise?.catch(noop);
    reject(failed.fields.error);
    void this.end();
  }

  private end(): Promise<unknown> | undefined {
    this.isOver = true;
    this.isHolding = false;
    this.ready = new Ring();
    const closing = this.source.close();
    this.cancel(undefined);
    this.answer();
    return closing;
  }
}
