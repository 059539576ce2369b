import { startSingle } from '../collect/single.js';
import { checkId, checkOptional, checkOptions, isObject } from '../options/check.js';
import { SHARED_OPTIONS } from '../options/entry.js';
import { POOL_OPTIONS, readSettings } from '../options/settings.js';
import { subscribe } from '../pool/control.js';
import { Pool } from '../pool/pool.js';
import { notify } from '../runtime/report.js';
import { DEFAULT_LIMIT, INNER, TaskPool } from '../task-pool.js';
import type { Limit, PoolOptions, Result, TaskContext, TaskId, TaskOptions } from '../types.js';
import { layeredResult, Processor } from './process.js';

const HOOKS = ['process', 'taskCallback', 'complete'] as const;

/** `T` is a task, and `R` what `process` gives. */
export interface MergeableOptions<T = unknown, R = unknown> extends PoolOptions {
  /** Calls `resolve` when done or, if declared with fewer than three parameters, returns the result. */
  process?(key: TaskId, task: T, resolve: (result: R) => void, context: TaskContext): unknown;
  /** Once for each run. `result` is a `Result` if `process` failed. */
  taskCallback?(key: TaskId, task: T, result: R | Result): unknown;
  /** Each time that the pool goes idle. */
  complete?(): unknown;
}

/** Runs each live key once, with its first task. */
export class MergeableTaskPool<T = unknown, R = unknown> {
  readonly pool: TaskPool;
  /** @internal */
  readonly [INNER]: () => Processor;

  constructor(options: Limit | MergeableOptions<T, R> = {}) {
    const given = isObject(options)
      ? checkOptions('options', options, [...POOL_OPTIONS, ...HOOKS])
      : { limit: options };
    const { process, taskCallback, complete, ...poolOptions } = given;
    const hooks = { process, taskCallback, complete };
    for (const name of HOOKS) {
      if (checkOptional(name, hooks[name], 'function')) Object.assign(this, { [name]: hooks[name] });
    }
    const pool = new Pool(readSettings(poolOptions, DEFAULT_LIMIT));
    const processor = new Processor(this, MergeableTaskPool.prototype.process, pool);
    this[INNER] = () => processor;
    this.pool = new TaskPool(pool);
    subscribe(pool, 'idle', () => this.complete());
  }

  push(key: TaskId, task: T, options?: Omit<TaskOptions, 'id'>): void {
    checkId('key', key);
    const processor = this[INNER]();
    const entry = processor.read(task, 'payload').read(checkOptions('options', options ?? {}, SHARED_OPTIONS));
    entry.id = key;
    startSingle(processor.pool, entry, (result, endsRun) => {
      if (endsRun) notify(this.taskCallback, this, key, entry.source.task as T, layeredResult(entry, result) as R);
    });
  }

  /** By default, runs the task as `TaskPool` would. */
  process(_key: TaskId, task: T, resolve: (result: R) => void, context?: TaskContext): unknown {
    return this[INNER]().runDirectly(task, resolve as (result: unknown) => void, context);
  }

  taskCallback(_key: TaskId, _task: T, _result: R | Result): void {}

  complete(): void {}
}
