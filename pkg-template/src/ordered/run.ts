import { Effect, Event, type Fate, LifecycleLayout, Phase } from '../generated/enums.js';
import { currentEngine } from '../runtime/engine.js';
import { whenSettled } from '../runtime/report.js';
import { HookContext } from './hook-context.js';
import { checkTask, showStatus, splitOf } from './tasks.js';
import type { LifecycleTask, OrderedTask } from './types.js';

/** By the lifecycle's `Status`. */
const STATUSES = ['INIT', 'READY', 'RUNNING', 'SUCCESS', 'FAILED', 'DESTROY'] as const;
/** How long a caller waits for a hook that ignores its signal. */
const GRACE = 1000;

const phaseOf = (state: number): Phase => (state >> LifecycleLayout.Phase) & 0xff;

/** Calls one task's hooks as the Rust lifecycle says, and holds what they give. */
export abstract class Run {
  readonly task: OrderedTask;
  readonly depth: number;
  /** The value, the error or the task from `reset`, as the fate says. */
  result: unknown = undefined;
  split: LifecycleTask[] | undefined = undefined;
  context: HookContext | undefined = undefined;
  /** The part of a hook before its first `await` is under way. */
  isInHook = false;
  private state = 0;
  private watch: ReturnType<typeof setTimeout> | undefined = undefined;

  constructor(task: OrderedTask, depth: number) {
    this.task = task;
    this.depth = depth;
  }

  /** Gets an error that does not change the fate. */
  protected abstract report(error: unknown): void;
  /** The run has failed or is cancelled. A hook that ignores its signal may still be going. */
  protected abstract halt(): void;
  protected abstract end(): void;

  get phase(): Phase {
    return phaseOf(this.state);
  }

  get fate(): Fate {
    return (this.state >> LifecycleLayout.Fate) & 0xff;
  }

  /** The new state is stored before any user code runs, so that code may cause further events. */
  handle(event: Event, value?: unknown): void {
    const before = this.state;
    const state = (this.state = currentEngine().raw.advance(before, event, this.depth));
    if (state & Effect.Keep) this.result = value;
    if (state & Effect.RefuseSplit) this.result = new RangeError(`Splits may nest at most ${this.depth} deep`);
    if (state & Effect.Watch) {
      clearTimeout(this.watch);
      this.watch = setTimeout(() => this.handle(Event.Overdue), GRACE);
    }
    const status = state >> LifecycleLayout.Status;
    if (status !== before >> LifecycleLayout.Status) showStatus(this.task, STATUSES[status]);
    if (state & Effect.Abort && this.context) HookContext.abort(this.context, value);
    if (state & Effect.Report) this.report(value);
    if (state & Effect.Halt) this.halt();
    if (phaseOf(state) !== phaseOf(before)) this.enter(phaseOf(state));
  }

  private enter(phase: Phase): void {
    if (phase === Phase.Over) {
      if (this.watch !== undefined) clearTimeout(this.watch);
      return this.end();
    }
    let value: unknown;
    let threw = false;
    this.isInHook = true;
    try {
      value = this.callHook(phase);
      if (Object(value) === value) {
        const onValue = (given: unknown): void => this.endHook(phase, false, given);
        return whenSettled(value, onValue, error => this.endHook(phase, true, error));
      }
    } catch (error) {
      value = error;
      threw = true;
    } finally {
      this.isInHook = false;
    }
    this.endHook(phase, threw, value);
  }

  private callHook(phase: Phase): unknown {
    const { task } = this;
    const context = this.context as HookContext;
    if (typeof task === 'function') return phase === Phase.Run ? task(context) : undefined;
    switch (phase) {
      case Phase.Ready: return task.onReady?.(context);
      case Phase.Run: return task.onRun(context);
      case Phase.Destroy: return task.onDestroy?.();
      default: return task.reset?.();
    }
  }

  private endHook(phase: Phase, threw: boolean, value: unknown): void {
    if (phase !== this.phase) return;
    let event = Event.Threw;
    try {
      if (!threw) event = this.classify(phase, value);
    } catch (error) {
      value = error;
    }
    this.handle(event, value);
  }

  private classify(phase: Phase, value: unknown): Event {
    if (phase === Phase.Ready && value === false) return Event.Declined;
    if (phase === Phase.Run && (this.split = splitOf(value))) return Event.Split;
    if (phase === Phase.Reset) checkTask('What reset returns', value);
    return Event.Returned;
  }
}
