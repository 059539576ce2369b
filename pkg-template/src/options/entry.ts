// A task with its options, checked and ready to submit.
import { Merge, Replay } from '../generated/enums.js';
import type { Conveyor } from '../pool/collector.js';
import type { Context } from '../pool/context.js';
import type { Watcher } from '../pool/signals.js';
import { PreparedRequest } from '../request/prepare.js';
import { send } from '../request/send.js';
import type { FunctionTask, TaskFunction, TaskId } from '../types.js';
import {
  checkFinite,
  checkId,
  checkNumber,
  checkOptions,
  checkPositive,
  checkType,
  isObject,
  refuse,
} from './check.js';
import { DEFAULT_RETRY, DEFAULT_RETRY_COUNT, readRetry, type Retry } from './retry.js';
import { readMerge, type Settings } from './settings.js';

/** The options that all the items of a map can share. */
export const SHARED_OPTIONS = ['merge', 'priority', 'group', 'weight', 'signal', 'timeout', 'retry'];
export const TASK_OPTIONS = /* @__PURE__ */ ['id'].concat(SHARED_OPTIONS);

/** A function that needs no options stands for itself, which saves an object for each task. */
export type Work = TaskFunction | Entry;

/** Makes one attempt. `item` and `index` are those of a map or stream. */
export type Run = (entry: Entry, context: Context, item: unknown, index: number) => unknown;

const isWeight = (value: number): boolean => value > 0 && value === value >>> 0;

const callFunction: Run = (entry, context) => (entry.task as TaskFunction)(context);
const callMethod: Run = (entry, context) => (entry.task as FunctionTask).func(context);

export class Entry {
  task: unknown;
  run: Run = callFunction;
  /** What `run` keeps for itself. */
  state: unknown = undefined;
  /** The entry whose work its run does: another one if it merged. */
  source: Entry = this;
  id: TaskId | undefined = undefined;
  merge: Merge;
  priority = 0;
  group: string | undefined = undefined;
  weight = 1;
  timeout: number | undefined;
  retry: Retry;
  signals: AbortSignal[] | undefined = undefined;
  /** What watches the signals while it is pending. */
  watcher: Watcher | undefined = undefined;
  /** What it asks of a server. It joins only an identical request. */
  request: PreparedRequest | undefined = undefined;
  conveyor: Conveyor | undefined = undefined;
  /** The attempt that added it as a child. */
  parent: Context | undefined = undefined;

  constructor(task: unknown, { merge, timeout, retry }: Settings | Entry) {
    this.task = task;
    this.merge = merge;
    this.timeout = timeout;
    this.retry = retry;
  }

  /** An entry for `task` with these options as its defaults. */
  copyFor(task: unknown): Entry {
    const entry = new Entry(task, this);
    entry.priority = this.priority;
    entry.group = this.group;
    entry.weight = this.weight;
    entry.signals = this.signals;
    return entry;
  }

  /** Takes the task options that `from` has. */
  read(from: Record<string, unknown>): this {
    const { id, merge, priority, group, weight, signal, timeout, retry } = from;
    if (id != null) this.id = checkId('id', id);
    if (merge != null) this.merge = readMerge('merge', merge);
    if (priority != null) this.priority = checkFinite('priority', priority);
    if (group != null) this.group = checkType('group', group, 'string');
    if (weight != null) this.weight = checkNumber('weight', weight, 'a positive integer below 2 ** 32', isWeight);
    if (signal != null) this.signals = this.signals ? [...this.signals, checkSignal(signal)] : [checkSignal(signal)];
    if (timeout != null) this.timeout = checkPositive('timeout', timeout);
    if (retry != null) this.retry = readRetry(retry, this.retry);
    return this;
  }

  /** Takes the options of the task itself, and works out how it runs. */
  readTask(settings: Settings, defaultMethod?: string): this {
    const { task } = this;
    if (typeof task === 'function') return this;
    if (!isObject(task) || (task.func == null && task.url == null)) {
      refuse('task', 'a function, or an object with a func or a url', task);
    }
    this.read(task);
    if (task.func != null) {
      checkType('func', task.func, 'function');
      this.run = callMethod;
    } else {
      this.request = new PreparedRequest(task, settings.http, defaultMethod);
      this.group ??= this.request.origin;
      this.run = send;
    }
    return this;
  }

  get isPlain(): boolean {
    return (
      this.id === undefined &&
      !this.priority &&
      this.group === undefined &&
      this.weight === 1 &&
      !this.timeout &&
      this.retry === DEFAULT_RETRY &&
      !this.request &&
      !this.parent
    );
  }

  get joins(): boolean {
    return this.merge === Merge.Join;
  }

  /** Nothing but its id can cancel it, and it asks for nothing that another task with that id might not. */
  get isInterchangeable(): boolean {
    return this.id !== undefined && !this.signals && !this.parent && !this.request;
  }

  get retries(): number {
    return this.retry.count ?? (this.request ? DEFAULT_RETRY_COUNT : 0);
  }

  get replay(): Replay {
    return this.retry.count === 0 ? Replay.Never : (this.request?.replay ?? Replay.Always);
  }
}

function checkSignal(signal: unknown): AbortSignal {
  const isSignal = isObject(signal) && 'aborted' in signal && typeof signal.addEventListener === 'function';
  return isSignal ? (signal as unknown as AbortSignal) : refuse('signal', 'an AbortSignal', signal);
}

/** Whether a bare function can be submitted as it is. */
export function hasNoTaskDefaults(settings: Settings): boolean {
  return !settings.timeout && settings.retry === DEFAULT_RETRY;
}

/** Reads the arguments of `add`. Its options win over the task's own. */
export function readEntry(settings: Settings, task: unknown, options: unknown): Entry {
  const entry = new Entry(task, settings).readTask(settings);
  return options == null ? entry : entry.read(checkOptions('options', options, TASK_OPTIONS));
}
