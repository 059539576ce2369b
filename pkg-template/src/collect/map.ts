import { checkOptional, checkOptions } from '../options/check.js';
import { SHARED_OPTIONS } from '../options/entry.js';
import { keepBlank } from '../pool/blanks.js';
import type { Pool } from '../pool/pool.js';
import { noop } from '../runtime/report.js';
import { Feed } from './feed.js';
import type { Items } from './source.js';

const MAP_OPTIONS = /* @__PURE__ */ SHARED_OPTIONS.concat('stopOnError');

const blankMap = (pool: Pool): MapFeed => new MapFeed(pool, [], noop, {});

export function startMap(pool: Pool, items: Items<unknown>, mapper: unknown, given: unknown): Promise<unknown[]> {
  const options = checkOptions('options', given ?? {}, MAP_OPTIONS);
  const stopsOnError = checkOptional('stopOnError', options.stopOnError, 'boolean') ?? true;
  keepBlank(blankMap);
  return new MapFeed(pool, items, mapper, options).start(stopsOnError);
}

class MapFeed extends Feed {
  private readonly values = new Array<unknown>(this.source.array?.length ?? 0);
  /** By index, if the map goes on after an error. */
  private errors: unknown[] | undefined = undefined;
  private promise: Promise<unknown[]> | undefined = undefined;
  private resolve: (values: unknown[]) => void = noop;
  private reject: (error: unknown) => void = noop;
  private hasFailed = false;

  start(stopsOnError: boolean): Promise<unknown[]> {
    if (!stopsOnError) this.errors = [];
    this.open(stopsOnError, Infinity);
    return (this.promise = new Promise((resolve, reject) => {
      this.resolve = resolve;
      this.reject = reject;
    }));
  }

  take(index: number, value: unknown): void {
    this.values[index] = value;
  }

  onSourceError(error: unknown): void {
    this.onFailure(this.source.count, error);
    if (this.errors) this.onEnd();
    else this.cancel(undefined);
  }

  interrupt(reason: unknown): void {
    // The user asked for this rejection, so it is not an unhandled one.
    if (!this.hasFailed) this.promise?.catch(noop);
    this.fail(reason);
  }

  protected onFailure(index: number, error: unknown): void {
    if (this.errors) this.errors[index] = error;
    else this.fail(error);
  }

  protected onComplete(): void {
    const errors = Object.values(this.errors ?? []);
    // The array may have been cut short meanwhile.
    this.values.length = this.source.count;
    if (errors.length)
      this.reject(new AggregateError(errors, `${errors.length} of ${this.source.count} items failed`));
    else this.resolve(this.values);
  }

  private fail(error: unknown): void {
    this.hasFailed = true;
    this.reject(error);
    void this.source.close();
  }
}
