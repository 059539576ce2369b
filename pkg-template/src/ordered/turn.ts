import { Event, Fate } from '../generated/enums.js';
import { readEntry } from '../options/entry.js';
import type { Collector } from '../pool/collector.js';
import type { Pool } from '../pool/pool.js';
import { noop } from '../runtime/report.js';
import type { Result, TaskContext } from '../types.js';
import { HookContext } from './hook-context.js';
import type { Line } from './line.js';
import { Run } from './run.js';
import type { Completion, OrderedTask } from './types.js';

/** One call of `add`. It follows its task through resets and splits. */
export interface Job {
  readonly resolve: (completion: Completion) => void;
  readonly priority: number;
  /** The tasks of its splits that have yet to run, the next one last. */
  rest: [task: OrderedTask, depth: number][] | undefined;
}

/** A run in a manager's line. */
export class Turn extends Run implements Collector {
  /** There from when its turn comes. It never rejects. */
  done: Promise<void> | undefined = undefined;
  private release = noop;
  private readonly line: Line;
  private readonly job: Job;
  private readonly attempt: number;

  constructor(line: Line, job: Job, task: OrderedTask, depth: number, attempt: number) {
    super(task, depth);
    this.line = line;
    this.job = job;
    this.attempt = attempt;
  }

  /** Its turn has come, and lasts until the promise settles. */
  begin(slots: Pool | undefined, timeout: number | undefined): Promise<void> {
    const context = (this.context = new HookContext(this.attempt));
    const done = (this.done = new Promise(resolve => (this.release = resolve)));
    if (slots) this.takeSlot(slots, timeout, context);
    else this.handle(Event.Start);
    return done;
  }

  private takeSlot(slots: Pool, timeout: number | undefined, context: HookContext): void {
    const { signal } = context;
    const occupy = async (slot: TaskContext): Promise<void> => {
      HookContext.seat(context, slot);
      this.handle(Event.Start);
      await this.done;
      // The pool counts the failure, and cools down if it is a `ThrottledError`.
      if (this.fate === Fate.Failed) throw this.result;
    };
    const entry = readEntry(slots.settings, occupy, { signal, timeout, priority: this.job.priority, retry: 0 });
    const settle = (_index: number, result: Result, isCancelled: boolean): void => this.lose(result, isCancelled);
    slots.lease().submit(entry, 0, { settle }, 0, undefined);
  }

  take(): void {}

  /** The line has refused, cancelled or lost it. */
  settle(_index: number, result: Result, isCancelled: boolean): void {
    if (!result.success) this.line.holdFor(this);
    this.lose(result, isCancelled);
  }

  private lose(result: Result, isCancelled: boolean): void {
    // After an abort, a pool only repeats what the run knows.
    if (result.success || this.context?.signal.aborted) return;
    this.handle(isCancelled ? Event.Cancel : Event.Fail, result.error);
  }

  protected report(error: unknown): void {
    this.line.fail(error, this.task);
  }

  protected halt(): void {
    const { result: error } = this;
    const hasFailed = this.fate === Fate.Failed;
    this.job.rest = undefined;
    if (hasFailed) this.report(error);
    this.job.resolve({ outcome: hasFailed ? 'failed' : 'cancelled', error });
  }

  protected end(): void {
    this.line.leave(this);
    switch (this.fate) {
      case Fate.Succeeded: this.goOn({ outcome: 'success', value: this.result }); break;
      case Fate.Skipped: this.goOn({ outcome: 'skipped' }); break;
      case Fate.Split: this.runSplit(); break;
      case Fate.Interrupted: this.runNext(this.result as OrderedTask, this.depth, this.attempt + 1); break;
      case Fate.Postponed: this.runNext(this.task, this.depth, this.attempt);
    }
    this.release();
  }

  private goOn(completion: Completion): void {
    const next = this.job.rest?.pop();
    if (next) this.runNext(...next, 1);
    else this.job.resolve(completion);
  }

  private runSplit(): void {
    const [first, ...others] = this.split as OrderedTask[];
    const rest = (this.job.rest ??= []);
    for (const task of others.reverse()) rest.push([task, this.depth + 1]);
    this.runNext(first, this.depth + 1, 1);
  }

  private runNext(task: OrderedTask, depth: number, attempt: number): void {
    this.line.putFirst(new Turn(this.line, this.job, task, depth, attempt), this.job);
  }
}
