import { refuse } from '../options/check.js';
import { report, whenSettled } from '../runtime/report.js';
import { MISSING } from './ring.js';

export type Items<I> = Iterable<I> | AsyncIterable<I>;

export interface Reader {
  onItem(item: unknown, index: number): void;
  onEnd(): void;
  onSourceError(error: unknown): void;
}

export function checkItems(items: unknown): void {
  const methods = Object(items) as Partial<Iterable<unknown> & AsyncIterable<unknown>>;
  if (typeof (methods[Symbol.asyncIterator] ?? methods[Symbol.iterator]) !== 'function') {
    refuse('items', 'an iterable or an async iterable', items);
  }
}

/** Reads one item at a time from any iterable, and closes it as `for await` would. */
export class Source {
  private readonly items: Items<unknown>;
  private readonly reader: Reader;
  /** An array is read by index, which also tells its end without a further pull. */
  readonly array: unknown[] | undefined;
  /** How many items have been read. */
  count = 0;
  private iterator: Iterator<unknown> | AsyncIterator<unknown> | undefined = undefined;
  /** An item that the iterator has given, and the reader has yet to get. */
  private ahead: unknown = MISSING;
  private isAsync = false;
  private isPulling = false;
  private isOver = false;
  private closing: Promise<unknown> | undefined = undefined;

  constructor(items: Items<unknown>, reader: Reader) {
    this.items = items;
    this.reader = reader;
    if (Array.isArray(items) && items[Symbol.iterator] === Array.prototype[Symbol.iterator]) this.array = items;
  }

  get canReadAhead(): boolean {
    return !!this.iterator && !this.isAsync && this.ahead === MISSING;
  }

  /** Whether `shift` has an item to give. An array's last is left to `pull`, which also reports the end. */
  get hasItemToSpare(): boolean {
    const { array } = this;
    return array ? this.count + 1 < array.length : this.ahead !== MISSING;
  }

  pull(): void {
    const array = this.array;
    try {
      if (array) return this.pullFromArray(array);
      if (this.ahead === MISSING) {
        const step = this.step();
        if (this.isAsync) return whenSettled(step, this.onStep, this.onError);
        this.receive(step as IteratorResult<unknown>);
      }
      this.handOver();
    } catch (error) {
      this.fail(error);
    }
  }

  /** Reads the next item for `shift` or the next `pull`. What the iterator throws waits for that pull. */
  readAhead(): void {
    try {
      this.receive(this.step() as IteratorResult<unknown>);
    } catch (error) {
      this.isPulling = false;
      this.iterator = {
        next() {
          throw error;
        },
      };
    }
  }

  shift(): unknown {
    const index = this.count++;
    if (this.array) return this.array[index];
    const item = this.ahead;
    this.ahead = MISSING;
    return item;
  }

  /** A source that is busy making an item is closed when it has; the promise does not wait for that. */
  close(): Promise<unknown> | undefined {
    this.isOver = true;
    this.ahead = MISSING;
    const iterator = this.iterator;
    if (iterator && !this.isPulling) {
      this.iterator = undefined;
      this.closing = (async () => iterator.return?.())().catch(report);
    }
    return this.closing;
  }

  private pullFromArray(array: unknown[]): void {
    if (this.count < array.length) {
      const item = array[this.count];
      if (!this.isOver) this.reader.onItem(item, this.count++);
    }
    if (this.count >= array.length && !this.isOver) this.reader.onEnd();
  }

  private open(): Iterator<unknown> | AsyncIterator<unknown> {
    const items = this.items as Iterable<unknown> & AsyncIterable<unknown>;
    this.isAsync = !!items[Symbol.asyncIterator];
    return this.isAsync ? items[Symbol.asyncIterator]() : items[Symbol.iterator]();
  }

  private step(): IteratorResult<unknown> | Promise<IteratorResult<unknown>> {
    this.isPulling = true;
    return (this.iterator ??= this.open()).next();
  }

  private readonly onStep = (step: unknown): void => {
    try {
      this.receive(step as IteratorResult<unknown>);
      this.handOver();
    } catch (error) {
      this.fail(error);
    }
  };

  private readonly onError = (error: unknown): void => this.fail(error);

  private handOver(): void {
    const index = this.count;
    if (this.ahead !== MISSING) this.reader.onItem(this.shift(), index);
  }

  private receive(step: IteratorResult<unknown>): void {
    const { done, value } = step;
    this.isPulling = false;
    if (done) this.iterator = undefined;
    if (this.isOver) void this.close();
    else if (done) this.reader.onEnd();
    else this.ahead = value;
  }

  private fail(error: unknown): void {
    this.isPulling = false;
    this.iterator = undefined;
    if (!this.isOver) this.reader.onSourceError(error);
  }
}
