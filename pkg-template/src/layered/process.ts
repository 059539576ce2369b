// Runs tasks through a layered pool's `process` method.
import { startSingle } from '../collect/single.js';
import { isObject } from '../options/check.js';
import { Entry, type Run } from '../options/entry.js';
import { keepBlank } from '../pool/blanks.js';
import type { Context } from '../pool/context.js';
import { unboundedCopy } from '../pool/control.js';
import { Outcome } from '../pool/outcome.js';
import type { Pool } from '../pool/pool.js';
import { PreparedRequest } from '../request/prepare.js';
import { noop, report } from '../runtime/report.js';
import type { Result, TaskContext, TaskId } from '../types.js';

type Process = (id: TaskId | undefined, task: unknown, resolve: (result: unknown) => void, context: Context) => unknown;

/** The `state` of a layered pool's entry. */
interface Processing {
  processor: Processor;
  runByDefault: Run;
  /** Its last attempt went through the user's `process`, so its value is the result itself. */
  isRaw: boolean;
}

const runThroughProcess: Run = (entry, context) => (entry.state as Processing).processor.attempt(entry, context);

const blankProcessor = (pool: Pool): Processor => new Processor({ process: noop }, noop, pool);

export class Processor {
  private readonly owner: { process: unknown };
  private readonly defaultProcess: unknown;
  private readonly defaultMethod: string | undefined;
  readonly pool: Pool;

  constructor(owner: { process: unknown }, defaultProcess: unknown, pool: Pool, defaultMethod?: string) {
    this.owner = owner;
    this.defaultProcess = defaultProcess;
    this.defaultMethod = defaultMethod;
    this.pool = pool;
    keepBlank(blankProcessor);
  }

  /** A `payload` is for the user's `process` alone: its fields are not options, whatever their names. */
  read(task: unknown, kind: 'task' | 'payload'): Entry {
    const { settings } = this.pool;
    const entry = new Entry(task, settings);
    if (this.owner.process === this.defaultProcess) {
      entry.readTask(settings, this.defaultMethod);
    } else if (kind === 'task' && isObject(task)) {
      entry.read(task);
      // Whatever `process` does with a request, a second edit must not be merged into the first.
      if (this.defaultMethod && task.url != null) {
        entry.request = new PreparedRequest(task, settings.http, this.defaultMethod);
        entry.retry = { count: 0, ...entry.retry };
      }
    }
    entry.state = { processor: this, runByDefault: entry.run, isRaw: false } satisfies Processing;
    entry.run = runThroughProcess;
    return entry;
  }

  /** The default `process` called by a subclass's own. That attempt holds the slot, so this one needs none. */
  runDirectly(task: unknown, resolve: (result: Result) => void, context: TaskContext | undefined): void {
    const pool = unboundedCopy(this.pool);
    const entry = new Entry(task, pool.settings).readTask(pool.settings, this.defaultMethod);
    startSingle(pool, entry.read({ signal: context?.signal }), result => resolve(result));
  }

  /** Looks `process` up anew. */
  attempt(entry: Entry, context: Context): unknown {
    const state = entry.state as Processing;
    const { process } = this.owner;
    state.isRaw = process !== this.defaultProcess;
    if (state.isRaw) return this.call(process as Process, entry, context);
    return state.runByDefault(entry, context, undefined, 0);
  }

  private call(process: Process, { id, task }: Entry, context: Context): Promise<Outcome> {
    return new Promise((onValue, onError) => {
      let hasResolved = false;
      const resolve = (data: unknown): void => {
        hasResolved = true;
        // Wrapped, so that a result with a `then` is passed on as it is.
        onValue(new Outcome({ success: true, data }));
      };
      const reject = (error: unknown): void => (hasResolved ? report(error) : onError(error));
      try {
        const returned = process.call(this.owner, id, task, resolve, context);
        if (process.length < 3) Promise.resolve(returned).then(resolve, reject);
        else if (isObject(returned)) Promise.resolve(returned).catch(reject);
      } catch (error) {
        reject(error);
      }
    });
  }
}

/** What callbacks get: exactly what the user's `process` gave, or else the `Result`. */
export function layeredResult(entry: Entry, result: Result): unknown {
  return result.success && (entry.source.state as Processing).isRaw ? result.data : result;
}
