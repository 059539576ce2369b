import type { Source } from '../collect/source.js';
import type { Entry } from '../options/entry.js';
import type { Mapper, Result } from '../types.js';

/** Takes the endings of several tasks, so that they need no promise each. */
export interface Collector {
  /** `entry` is there if the task has one. `endsRun` is true for the last caller of a run. */
  settle(index: number, result: Result, isCancelled: boolean, entry: Entry | undefined, endsRun: boolean): void;
  /** If present, it gets successes in place of `settle`, with no result made. */
  take?(index: number, value: unknown): void;
}

/** A map or stream, whose next item may be at hand without a pull. */
export interface Conveyor {
  readonly mapper: Mapper<unknown, unknown>;
  readonly source: Source;
  take(index: number, value: unknown): void;
}

/** The shell's side of one of the scheduler's batches. */
export interface BatchOwner {
  /** All its tasks have settled. The handle is no longer valid. */
  complete(): void;
  /** For a feed: submit the next item, or close. */
  pull?(): void;
  /** For a feed: it was cancelled before its source ended. */
  interrupt?(reason: unknown): void;
}
