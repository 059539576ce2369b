import { startSingle } from '../collect/single.js';
import { checkId, checkOptional } from '../options/check.js';
import type { Entry } from '../options/entry.js';
import { readSettings } from '../options/settings.js';
import { listTasks, readEach } from '../options/tasks.js';
import { subscribe } from '../pool/control.js';
import { Pool } from '../pool/pool.js';
import { notify } from '../runtime/report.js';
import { DEFAULT_LIMIT, INNER, TaskPool } from '../task-pool.js';
import type { Limit, PoolOptions, Result, Task, TaskContext, TaskId } from '../types.js';
import { NamedBatch } from './named-batch.js';
import { layeredResult, Processor } from './process.js';

/**
 * A pool to subclass: override `process` to say how a task runs, and any of the hooks. Tasks merge by their `id`.
 * `T` is a task, and `R` what `process` gives. Callbacks get a `Result` in its place if `process` failed.
 */
export class BatchTaskPool<T = Task, R = Result> {
  readonly pool: TaskPool;
  /** @internal */
  readonly [INNER]: () => { processor: Processor; batches: Map<TaskId, NamedBatch> };

  constructor(limitOrOptions?: Limit | PoolOptions);
  /** @internal */
  constructor(limitOrOptions: unknown, defaultLimit: number, defaultMethod: string);
  constructor(limitOrOptions?: unknown, defaultLimit = DEFAULT_LIMIT, defaultMethod?: string) {
    const pool = new Pool(readSettings(limitOrOptions, defaultLimit));
    const inner = {
      processor: new Processor(this, BatchTaskPool.prototype.process, pool, defaultMethod),
      batches: new Map(),
    };
    this[INNER] = () => inner;
    this.pool = new TaskPool(pool);
    subscribe(pool, 'idle', () => this.onTaskPoolIdle());
  }

  add(task: T, onTask?: ((task: T, result: R | Result) => unknown) | null): void {
    const callback = checkOptional('onTask', onTask, 'function');
    const { processor } = this[INNER]();
    const entry = processor.read(task, 'task');
    startSingle(processor.pool, entry, (result, endsRun) => announce(this, callback, entry, result, endsRun));
  }

  /** With the id of a batch that is still live, it extends that batch. */
  addBatch(
    batchId: TaskId,
    tasks: Iterable<T>,
    onTask?: ((task: T, result: R | Result) => unknown) | null,
    onBatch?: ((batchId: TaskId, results: (R | Result)[]) => unknown) | null,
  ): void {
    checkId('batchId', batchId);
    const taskCallback = checkOptional('onTask', onTask, 'function');
    const batchCallback = checkOptional('onBatch', onBatch, 'function');
    const { processor, batches } = this[INNER]();
    const entries = readEach(listTasks(tasks), task => processor.read(task, 'task'));

    const driver = processor.pool.lease();
    const live = batches.get(batchId);
    const batch: NamedBatch =
      live?.driver === driver
        ? live
        : new NamedBatch(driver, () => {
            if (batches.get(batchId) === batch) batches.delete(batchId);
            for (const callback of batch.callbacks) notify(callback, undefined, batchId, batch.results);
            notify(this.onBatchComplete, this, batchId);
          });
    batches.set(batchId, batch);
    batch.callbacks.add(batchCallback);
    batch.extend(entries, (entry, result, endsRun) => announce(this, taskCallback, entry, result, endsRun));
  }

  /**
   * Calls `resolve` when done or, if declared with fewer than three parameters, returns the result. By default, runs
   * `task.func` or the request.
   */
  process(_taskId: TaskId | undefined, task: T, resolve: (result: R) => void, context?: TaskContext): unknown {
    return this[INNER]().processor.runDirectly(task, resolve as (result: unknown) => void, context);
  }

  /** Once for each run. */
  onTaskComplete(_taskId: TaskId | undefined, _task: T, _result: R | Result): void {}

  onBatchComplete(_batchId: TaskId): void {}

  onTaskPoolIdle(): void {}
}

function announce<T, R>(
  owner: BatchTaskPool<T, R>,
  onTask: ((task: unknown, result: unknown) => unknown) | undefined,
  entry: Entry,
  result: Result,
  endsRun: boolean,
): unknown {
  const given = layeredResult(entry, result) as R;
  notify(onTask, undefined, entry.task, given);
  if (endsRun) notify(owner.onTaskComplete, owner, entry.id, entry.source.task as T, given);
  return given;
}
