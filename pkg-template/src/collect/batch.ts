import { checkId, checkOptional, checkOptions } from '../options/check.js';
import { Entry, hasNoTaskDefaults, TASK_OPTIONS, type Work } from '../options/entry.js';
import { listTasks, readEach } from '../options/tasks.js';
import { keepBlank } from '../pool/blanks.js';
import type { BatchOwner, Collector } from '../pool/collector.js';
import type { Driver } from '../pool/driver.js';
import type { Pool } from '../pool/pool.js';
import { noop, notify } from '../runtime/report.js';
import type { Batch, Result, TaskId } from '../types.js';

const BATCH_OPTIONS = /* @__PURE__ */ TASK_OPTIONS.concat('onTask', 'onBatch', 'stopOnError');

type Callback = ((subject: unknown, payload: unknown) => unknown) | undefined;

let unnamedBatches = 0;

const blankBatch = (): BatchCollector => new BatchCollector('', [], noop, noop);

export function startBatch(pool: Pool, tasks: Iterable<unknown>, options: unknown, defaultMethod?: string): Batch {
  const { id, onTask, onBatch, stopOnError, ...shared } = checkOptions('options', options ?? {}, BATCH_OPTIONS);
  const batchId = id == null ? `batch-${++unnamedBatches}` : checkId('id', id);
  const callbacks = [
    checkOptional('onTask', onTask, 'function'),
    checkOptional('onBatch', onBatch, 'function'),
  ] as const;
  const stopsOnError = !!checkOptional('stopOnError', stopOnError, 'boolean');

  const { settings } = pool;
  const template = new Entry(undefined, settings).read(shared);
  const takesBareFunctions = hasNoTaskDefaults(settings) && template.isPlain && !template.signals;
  const list = listTasks(tasks);
  const works = readEach(list, task =>
    takesBareFunctions && typeof task === 'function'
      ? (task as Work)
      : template.copyFor(task).readTask(settings, defaultMethod),
  );
  keepBlank(blankBatch);
  return new BatchCollector(batchId, list, ...callbacks).start(pool.lease(), works, stopsOnError);
}

class BatchCollector implements Collector, BatchOwner {
  private readonly id: TaskId;
  private readonly tasks: unknown[];
  private readonly onTask: Callback;
  private readonly onBatch: Callback;
  private readonly results: Result[];
  private readonly progress;
  private resolve: (results: Result[]) => void = noop;
  /** Until the batch is complete. */
  private driver: Driver | undefined = undefined;

  constructor(id: TaskId, tasks: unknown[], onTask: Callback, onBatch: Callback) {
    this.id = id;
    this.tasks = tasks;
    this.onTask = onTask;
    this.onBatch = onBatch;
    this.results = new Array<Result>(tasks.length);
    this.progress = { total: tasks.length, succeeded: 0, failed: 0, cancelled: 0 };
  }

  start(driver: Driver, works: Work[], stopsOnError: boolean): Batch {
    this.driver = driver;
    const batch = driver.adopt(driver.wasm.open_batch(driver.address, stopsOnError), this);
    for (let index = 0; index < works.length; index++) driver.submit(works[index], batch, this, index, undefined);
    return Object.assign(new Promise<Result[]>(resolve => (this.resolve = resolve)), {
      id: this.id,
      progress: this.progress,
      cancel: (reason?: unknown) => this.driver?.cancelBatch(batch, reason),
    });
  }

  settle(index: number, result: Result, isCancelled: boolean): void {
    const progress = this.progress;
    this.results[index] = result;
    if (result.success) progress.succeeded++;
    else if (isCancelled) progress.cancelled++;
    else progress.failed++;
    notify(this.onTask, undefined, this.tasks[index], result);
  }

  complete(): void {
    this.driver = undefined;
    this.resolve(this.results);
    notify(this.onBatch, undefined, this.id, this.results);
  }
}
