import { Event, Phase } from '../generated/enums.js';
import { Entry } from '../options/entry.js';
import { defaultSettings } from '../options/settings.js';
import { adjust, cancelAll, gaugesOf } from '../pool/control.js';
import { Pool } from '../pool/pool.js';
import { whenIdle } from '../pool/waiters.js';
import { abortError, notify, report } from '../runtime/report.js';
import { canReset, showStatus } from './tasks.js';
import { type Job, Turn } from './turn.js';
import type { Completion, ManagerOptions, OrderedTask, QUEUE_STATUS } from './types.js';

export interface LineSettings extends Omit<ManagerOptions, 'pool'> {
  /** Where each run takes a slot, which is also what times it. */
  slots: Pool | undefined;
}

/** A manager's tasks, in a pool with one slot. That slot is held until a run's last hook has ended. */
export class Line {
  private readonly pool = new Pool(defaultSettings(1));
  private readonly settings: LineSettings;
  private turn: Turn | undefined = undefined;
  /** The job that is part-way through a split. */
  private splitting: Job | undefined = undefined;
  private isPaused = false;
  /** A crash has emptied the pool while a run is still going. */
  private isHeld = false;

  constructor(settings: LineSettings) {
    this.settings = settings;
  }

  get status(): QUEUE_STATUS {
    if (this.pool.settings.disposed) return 'SHUTDOWN';
    if (this.isPaused) return 'PAUSE';
    return this.turn || this.waiting ? 'WORKING' : 'IDLE';
  }

  get waiting(): number {
    if (this.pool.settings.disposed) return 0;
    return gaugesOf(this.pool)[2] + (this.splitting?.rest?.length ?? 0) + Number(this.turn?.phase === Phase.Waiting);
  }

  get current(): OrderedTask | undefined {
    return this.turn?.phase === Phase.Waiting ? undefined : this.turn?.task;
  }

  add(task: OrderedTask, priority: number): Promise<Completion> {
    let resolve!: Job['resolve'];
    const completion = new Promise<Completion>(onEnd => (resolve = onEnd));
    this.submit(new Turn(this, { resolve, priority, rest: undefined }, task, 0, 1), priority);
    return completion;
  }

  /** No user's priority is infinite, and only one job at a time has a turn to put first. */
  putFirst(turn: Turn, job: Job): void {
    this.splitting = job.rest?.length ? job : undefined;
    this.submit(turn, Infinity);
  }

  private submit(turn: Turn, priority: number): void {
    const pool = this.pool;
    const begin = (): Promise<void> => (this.turn = turn).begin(this.settings.slots, this.settings.timeout);
    const work = priority ? Object.assign(new Entry(begin, pool.settings), { priority }) : begin;
    pool.lease().submit(work, 0, turn, 0, undefined);
    if (turn.task !== this.turn?.task) showStatus(turn.task, 'INIT');
  }

  /** Starts nothing more until `turn` is over, if that is the one in progress. */
  holdFor(turn: Turn): void {
    if (turn === this.turn) this.gate(this.isPaused, true);
  }

  leave(turn: Turn): void {
    if (!this.splitting?.rest) this.splitting = undefined;
    if (turn !== this.turn) return;
    this.turn = undefined;
    if (this.isHeld) this.gate(this.isPaused, false);
  }

  fail(error: unknown, task: OrderedTask): void {
    const { onError, pauseOnError } = this.settings;
    if (pauseOnError) this.gate(true, this.isHeld);
    if (onError) notify(onError, undefined, error, task);
    else report(error);
  }

  pause(): Promise<void> {
    const turn = this.turn;
    this.gate(true, this.isHeld);
    turn?.handle(canReset(turn.task) ? Event.Pause : Event.PauseWithoutReset, abortError());
    return stopOf(turn);
  }

  resume(): void {
    this.gate(false, this.isHeld);
  }

  shutdown(): Promise<void> {
    const pool = this.pool;
    const turn = this.turn;
    if (!pool.settings.disposed) {
      adjust(pool, { disposed: true });
      turn?.handle(Event.Shutdown, abortError());
      cancelAll(pool, false);
    }
    return stopOf(turn);
  }

  idle(): Promise<void> {
    return whenIdle(this.pool) ?? this.turn?.done ?? Promise.resolve();
  }

  private gate(isPaused: boolean, isHeld: boolean): void {
    this.isPaused = isPaused;
    this.isHeld = isHeld;
    adjust(this.pool, { paused: isPaused || isHeld });
  }
}

/** A hook that waited for its own run to stop would wait for ever. */
function stopOf(turn: Turn | undefined): Promise<void> {
  return turn?.done && !turn.isInHook ? turn.done : Promise.resolve();
}
