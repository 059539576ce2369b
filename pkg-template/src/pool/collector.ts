import type { Entry } from '../options/entry.js';
import type { Result } from '../types.js';
import type { Runner } from './runner.js';

/** Takes the endings of several tasks, so that they need no promise each. */
export interface Collector {
  /** `entry` is there if the task has one. `endsRun` is true for the last caller of a run. */
  settle(index: number, result: Result, isCancelled: boolean, entry: Entry | undefined, endsRun: boolean): void;
  /** If present, it gets successes in place of `settle`, with no result made. */
  take?(index: number, value: unknown): void;
}

/** A map or stream, whose next item may be at hand without a pull. */
export interface Conveyor {
  /** Runs the next item in the place of one that has succeeded, if the scheduler agrees. Returns whether it did. */
  passToNextItem(runner: Runner, value: unknown): boolean;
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
