/// <reference lib="esnext.disposable" preserve="true" />
import { startBatch } from './collect/batch.js';
import { startMap } from './collect/map.js';
import { startStream } from './collect/stream.js';
import { checkChoice, checkFinite, checkId, checkPositive, checkType } from './options/check.js';
import { hasNoTaskDefaults, readEntry } from './options/entry.js';
import { readSettings } from './options/settings.js';
import { keepBlank } from './pool/blanks.js';
import { adjust, cancelAll, configure, gaugesOf, subscribe } from './pool/control.js';
import { Pool } from './pool/pool.js';
import { whenIdle, whenWaitingBelow } from './pool/waiters.js';
import type {
  Batch,
  BatchOptions,
  FunctionTask,
  Limit,
  MapOptions,
  Mapper,
  PoolEvents,
  PoolOptions,
  Stats,
  StreamOptions,
  Task,
  TaskFunction,
  TaskId,
  TaskOptions,
  ValueOf,
} from './types.js';

/** @internal */
export const INNER = /* @__PURE__ */ Symbol();

/** @internal */
export const DEFAULT_LIMIT = 5;

/** Runs functions and requests, at most `limit` at a time. */
export class TaskPool {
  /**
   * Behind a function, because Vue and MobX wrap objects in proxies, which private fields do not survive.
   * @internal
   */
  readonly [INNER]: () => Pool;

  constructor(limitOrOptions?: Limit | PoolOptions);
  /** @internal */
  constructor(pool: Pool);
  constructor(given?: unknown) {
    const pool = given instanceof Pool ? given : new Pool(readSettings(given, DEFAULT_LIMIT));
    this[INNER] = () => pool;
    if (!isClassReady) prepareClass();
  }

  /** Queues a task, and gives its value. A request's value is its decoded body. */
  add<T>(task: TaskFunction<T> | FunctionTask<T>, options?: TaskOptions): Promise<T>;
  add<T = unknown>(task: Task, options?: TaskOptions): Promise<T>;
  add(task: Task, options?: TaskOptions): Promise<unknown> {
    const pool = this[INNER]();
    const isBare = typeof task === 'function' && options === undefined && hasNoTaskDefaults(pool.settings);
    return pool.add(isBare ? task : readEntry(pool.settings, task, options));
  }

  /** Queues tasks together, and gives their results in input order. */
  batch<K extends Task, T extends ValueOf<K> = ValueOf<K>>(tasks: Iterable<K>, options?: BatchOptions<K, T>): Batch<T> {
    return startBatch(this[INNER](), tasks, options) as Batch<T>;
  }

  /** Runs `fn` on each item, pulling items only as slots open, and gives the values in input order. */
  map<I, T>(items: Iterable<I> | AsyncIterable<I>, fn: Mapper<I, T>, options?: MapOptions): Promise<T[]> {
    return startMap(this[INNER](), items, fn, options) as Promise<T[]>;
  }

  /** Like `map`, but gives values as they come and holds only a few. Leaving the loop cancels the rest. */
  stream<I, T>(
    items: Iterable<I> | AsyncIterable<I>,
    fn: Mapper<I, T>,
    options?: StreamOptions,
  ): AsyncIterableIterator<T> {
    return startStream(this[INNER](), items, fn, options) as AsyncIterableIterator<T>;
  }

  /** Changes the options given. `null` resets one. */
  configure(options: PoolOptions): void {
    configure(this[INNER](), options);
  }

  /** The number of slots now in force. */
  get limit(): number {
    return gaugesOf(this[INNER]())[0];
  }

  set limit(limit: Limit) {
    this.configure({ limit: limit ?? null });
  }

  /** Runs that hold a slot. */
  get running(): number {
    return gaugesOf(this[INNER]())[1];
  }

  /** Runs that have not started, or are between attempts. */
  get waiting(): number {
    return gaugesOf(this[INNER]())[2];
  }

  get paused(): boolean {
    return this[INNER]().settings.paused;
  }

  /** Running tasks finish, and nothing starts. */
  pause(): void {
    this.configure({ paused: true });
  }

  resume(): void {
    this.configure({ paused: false });
  }

  /** Cancels every live task with this id. Returns whether there was one. */
  cancel(id: TaskId, reason?: unknown): boolean {
    checkId('id', id);
    const { driver } = this[INNER]();
    const key = driver?.ids.find(id);
    if (!driver || !key) return false;
    const found = driver.wasm.cancel_key(driver.address, key, driver.tokenOf(reason));
    driver.flush();
    return !!found;
  }

  /** Moves the waiting tasks with this id. Returns whether there was one. */
  setPriority(id: TaskId, priority: number): boolean {
    checkId('id', id);
    checkFinite('priority', priority);
    const { driver } = this[INNER]();
    const key = driver?.ids.find(id);
    if (!driver || !key) return false;
    driver.schedule();
    return !!driver.wasm.set_priority(driver.address, key, priority);
  }

  /** Cancels all that is not running. */
  clear(): void {
    cancelAll(this[INNER](), false);
  }

  /** Cancels everything. Later tasks fail with an `AbortError`. */
  dispose(): void {
    const pool = this[INNER]();
    adjust(pool, { disposed: true });
    cancelAll(pool, true);
  }

  declare [Symbol.dispose]: () => void;

  /** Resolves when nothing runs or waits. */
  idle(): Promise<void> {
    return whenIdle(this[INNER]()) ?? Promise.resolve();
  }

  /** Resolves when fewer than `count` tasks wait. */
  waitingBelow(count: number): Promise<void> {
    const mustWait = this.waiting >= checkPositive('The n of waitingBelow', count);
    return (mustWait && whenWaitingBelow(this[INNER](), Math.ceil(count))) || Promise.resolve();
  }

  stats(): Stats {
    const pool = this[INNER]();
    const [limit, running, waiting] = gaugesOf(pool);
    const { succeeded, failed, cancelled, merged, retried, throttled } = pool;
    return { limit, running, waiting, succeeded, failed, cancelled, merged, retried, throttled };
  }

  /** Returns the function that unsubscribes. */
  on<E extends keyof PoolEvents>(event: E, listener: (event: PoolEvents[E]) => unknown): () => void {
    checkChoice('event', event, ['start', 'retry', 'settle', 'hold', 'release', 'limit', 'idle']);
    checkType('listener', listener, 'function');
    return subscribe(this[INNER](), event, listener);
  }
}

let isClassReady = false;

function prepareClass(): void {
  isClassReady = true;
  keepBlank(pool => new TaskPool(pool));
  // Not in the class, where a computed name would stop bundlers from dropping it. Where the symbol is missing,
  // compilers of `using` look for the registered one.
  const name: typeof Symbol.dispose = Symbol.dispose ?? Symbol.for('Symbol.dispose');
  TaskPool.prototype[name] = function (this: TaskPool) {
    this.dispose();
  };
}
