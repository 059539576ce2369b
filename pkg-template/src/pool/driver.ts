import { Layout, Op, RestFlag, StartFlag } from '../generated/enums.js';
import type { Work } from '../options/entry.js';
import { currentEngine, type Engine, type Wasm } from '../runtime/engine.js';
import { abortError, soon } from '../runtime/report.js';
import type { TaskId } from '../types.js';
import { Attempts } from './attempts.js';
import { blankTask, keepBlank } from './blanks.js';
import { Callers, type Sink } from './callers.js';
import type { BatchOwner } from './collector.js';
import { failAll, settle } from './endings.js';
import { Groups } from './groups.js';
import { submit } from './intake.js';
import { Names } from './names.js';
import type { Pool } from './pool.js';
import type { Waiters } from './waiters.js';

const MOST_SPARES = 16;
const OP_MASK = (1 << Layout.OpBits) - 1;

const enum Phase {
  Resting,
  /** In a callback. What it cancels is reported after it returns, which keeps callbacks in order and the stack flat. */
  Reporting,
  /** In a task or an iterator. */
  Starting,
}

export function leaseDriver(pool: Pool): Driver {
  const engine = currentEngine();
  const driver = engine.spares.pop() ?? new Driver(engine);
  // Making the driver may be what exhausted the engine.
  if (engine.failure) return leaseDriver(pool);
  driver.pool = pool;
  driver.configure();
  return driver;
}

/** Polls one Rust scheduler and carries out its commands, for whichever pool has leased it. */
export class Driver {
  readonly engine: Engine;
  raw: Wasm;
  readonly wasm: Wasm;
  readonly address: number;
  /** Absent while it is a spare, when nothing can reach it but a stale microtask. */
  pool!: Pool;
  ids = new Names<TaskId>();
  readonly groups = new Groups(this);
  callers = new Callers();
  readonly attempts = new Attempts(this);
  waiters: Waiters | undefined = undefined;
  private readonly owners: (BatchOwner | undefined)[] = [];
  private openBatches = 0;
  private readonly close: () => void;
  /** Why things were cancelled, by the tokens in commands not yet polled. */
  private reasons: unknown[] | undefined = undefined;
  private phase = Phase.Resting;
  /** Of the settings that the scheduler has. Holding those themselves could keep their pool alive. */
  private stamp = 0;
  private isScheduled = false;
  /** `drain` is under way and certain to poll again. */
  private willPoll = false;

  constructor(engine: Engine) {
    this.engine = engine;
    this.raw = engine.raw;
    this.wasm = engine.wasm;
    [this.address, this.close] = engine.open(this);
    keepBlank(blankTask);
  }

  get isResting(): boolean {
    return this.phase === Phase.Resting;
  }

  configure(): void {
    const set = this.pool.settings;
    if (set.stamp === this.stamp) return;
    this.stamp = set.stamp;
    this.raw.configure(
      this.address, set.limit, set.autoMax, set.groupLimit, set.rateCount, set.ratePer, set.maxWaiting,
      set.paused, set.disposed, set.grace, set.patience, set.slice,
    );
  }

  /** The two values after `sink` are kept for it: see `Sink`. */
  submit(work: Work, batch: number, sink: Sink, first: unknown, second: unknown): void {
    submit(this, work, batch, sink, first, second);
    this.schedule();
  }

  /** Has `owner` told about the batch that was just opened. */
  adopt(batch: number, owner: BatchOwner): number {
    this.owners[batch] = owner;
    this.openBatches++;
    this.schedule();
    return batch;
  }

  tokenOf(reason: unknown): number {
    return reason === undefined ? 0 : (this.reasons ??= [undefined]).push(reason) - 1;
  }

  reasonOf(token: number): unknown {
    const reasons = (this.reasons ??= [undefined]);
    return token ? reasons[token] : (reasons[0] ??= abortError());
  }

  cancelBatch(batch: number, reason: unknown): void {
    this.wasm.cancel_batch(this.address, batch, this.tokenOf(reason));
    this.flush();
  }

  /** Polls in a microtask, so that nothing runs inside the call that asked for it. */
  schedule(): void {
    if (this.isScheduled || this.willPoll) return;
    this.isScheduled = true;
    soon(this.onMicrotask);
  }

  /** Reports what a cancellation settled and aborted, now. Starts wait for a microtask. */
  flush(): void {
    this.schedule();
    const phase = this.phase;
    if (phase === Phase.Reporting) return;
    this.phase = Phase.Reporting;
    try {
      for (let command; (command = this.raw.poll_news(this.address));) this.execute(command);
    } catch (error) {
      this.engine.crash(error);
    }
    this.reasons = undefined;
    this.phase = phase;
  }

  /** Carries out commands until there are none. `command` is one that has been polled already. */
  drain(command?: number): void {
    // A source can answer inside a pull, and a fake timer can fire inside a task.
    if (!this.isResting) return this.schedule();
    this.willPoll = true;
    try {
      for (command ??= this.raw.poll(this.address); command; command = this.raw.poll(this.address)) {
        this.phase = Phase.Reporting;
        if (!this.execute(command)) break;
      }
    } catch (error) {
      this.engine.crash(error);
      command = 0;
    }
    this.phase = Phase.Resting;
    this.willPoll = false;
    if (!command) this.reasons = undefined;
    else if ((command & OP_MASK) < Op.Start) this.rest(command);
  }

  /** Marks user code that runs outside `drain`. */
  setStarting(isStarting: boolean): void {
    this.phase = isStarting ? Phase.Starting : Phase.Resting;
  }

  resumeAfterBreak(): void {
    if (!this.pool) return;
    this.wasm.resume_after_break(this.address);
    this.drain();
  }

  /** Fails everything. The pool is free to lease another driver. */
  crash(error: Error): void {
    this.raw = this.wasm;
    if (!this.pool) return;
    this.pool.driver = undefined;
    this.groups.rest();
    soon(() => {
      failAll(this.callers, error);
      for (const owner of this.owners.splice(0)) {
        owner?.interrupt?.(error);
        owner?.complete();
      }
      this.waiters?.release(-1);
      // With the timer's closure freed, an alarm cannot keep the process alive. It fails if the damage is too great.
      try {
        this.engine.raw.wake(this.address);
      } catch {
        // The alarm rings once, to no effect.
      }
    });
  }

  private readonly onMicrotask = (): void => {
    this.isScheduled = false;
    if (!this.pool) return;
    try {
      this.drain(this.raw.poll_new_work(this.address));
    } catch (error) {
      this.engine.crash(error);
    }
  };

  /** Returns whether to poll again. */
  private execute(command: number): boolean {
    const op = command & OP_MASK;
    const subject = command >>> Layout.OpBits;
    if (op >= Op.Settle) {
      settle(this, subject, op);
    } else if (op >= Op.Start) {
      this.phase = Phase.Starting;
      this.reasons = undefined;
      this.willPoll = !(op & StartFlag.Last);
      this.attempts.start(subject, op);
      return this.willPoll;
    } else if (op >= Op.Rest) {
      return false;
    } else if (op === Op.Pull) {
      this.phase = Phase.Starting;
      this.owners[subject]?.pull?.();
    } else if (op === Op.ForgetKey) {
      this.ids.forget(subject);
    } else {
      this.executeRare(op, subject, this.raw.argument(0));
    }
    return true;
  }

  private executeRare(op: Op, subject: number, argument: number): void {
    const { attempts, groups } = this;
    const owner = this.owners[subject];
    switch (op) {
      case Op.Forget: return this.callers.forget(subject);
      case Op.Abort: return this.callers.runnerOf(subject)?.abort(this.reasonOf(argument));
      case Op.Expire: return attempts.expire(subject);
      case Op.Detach: return attempts.detach(subject);
      case Op.Resume: return this.callers.runnerOf(subject)?.resume();
      case Op.Retry: return attempts.announceRetry(subject, argument, this.raw.argument(1));
      case Op.Interrupt: return owner?.interrupt?.(this.reasonOf(argument));
      case Op.Complete:
        this.owners[subject] = undefined;
        this.openBatches--;
        return owner?.complete();
      case Op.ForgetGroup: return groups.forget(subject);
      case Op.Throttled: return groups.announceHold(subject, 'throttled');
      case Op.Outage: return groups.announceHold(subject, 'outage');
      case Op.Release: return groups.announceRelease(subject);
      case Op.Limit: return this.pool.emit('limit', { limit: argument });
      case Op.Room: return this.waiters?.onRoom();
      case Op.WatchForBreak: return this.engine.breaks.watch(this);
      case Op.Alarm: return this.wasm.set_alarm(this.address, argument, () => {
        this.wasm.wake(this.address);
        this.drain();
      });
    }
  }

  private rest(flags: number): void {
    const { pool, engine } = this;
    if (this.callers.hasGrownLarge) {
      this.wasm.shrink(this.address);
      this.callers = new Callers();
      this.ids = new Names();
      engine.retireIfLarge();
    }
    this.attempts.forgetLast();
    this.reasons = undefined;
    this.groups.rest();
    // A stream that waits for its consumer keeps watching.
    if (!this.openBatches) engine.breaks.forget(this);
    this.waiters?.release(-1);
    this.waiters = undefined;
    if (flags & RestFlag.IsVacant) {
      pool.driver = undefined;
      this.pool = undefined as never;
      if (engine.spares.length < MOST_SPARES) engine.spares.push(this);
      else this.close();
    }
    if (flags & RestFlag.WasBusy && pool.listeners) pool.emit('idle', undefined);
  }
}
