import { Consent, StartFlag, Verdict } from '../generated/enums.js';
import { checkType } from '../options/check.js';
import type { Entry, Work } from '../options/entry.js';
import { report } from '../runtime/report.js';
import { Cell } from './callers.js';
import { Context } from './context.js';
import type { Driver } from './driver.js';
import { failure, Outcome, outcomeOfError } from './outcome.js';
import { type Runner, takeRunner } from './runner.js';

/** Calls tasks, and reports to the scheduler how they ended. */
export class Attempts {
  /** How the attempt last reported ended, until its callers have been told. */
  value: unknown = undefined;
  outcome: Outcome | undefined = undefined;
  /** The entry whose work it did. */
  source: Entry | undefined = undefined;
  private readonly driver: Driver;

  constructor(driver: Driver) {
    this.driver = driver;
  }

  start(run: number, flags: number): void {
    const driver = this.driver;
    const { pool, callers } = driver;
    const { cells } = callers;
    const at = run * Cell.Count;
    const work = cells[at + Cell.Work] as Work;
    const entry = typeof work === 'function' ? undefined : work;
    let attempt = 1;
    if (flags & StartFlag.HasArguments) {
      attempt = driver.raw.argument(0);
      if (entry) entry.source = (callers.entryOf(driver.raw.argument(1)) as Entry).source;
    }
    const runner = takeRunner();
    runner.driver = driver;
    runner.run = run;
    runner.work = work;
    runner.attempt = attempt;
    runner.conveyor = entry?.conveyor;
    cells[at + Cell.Work] = runner;

    const index = cells[at + Cell.First] as number;
    const item = cells[at + Cell.Second];
    const context = new Context(attempt, pool, runner);
    if (pool.listeners?.start) {
      pool.emit('start', { id: entry?.id, group: entry?.source.group, attempt });
      // After a crash in a listener the task is reported failed, so it must not run.
      if (driver.engine.failure) return;
    }
    try {
      runner.await(typeof work === 'function' ? work(context) : work.source.run(work.source, context, item, index));
    } catch (error) {
      runner.await(Promise.reject(error));
    }
  }

  succeed(runner: Runner, value: unknown): void {
    const driver = this.driver;
    const { run, entry } = runner;
    try {
      driver.callers.unseat(runner);
      runner.release();
      this.source = entry?.source;
      this.outcome = entry && Outcome.is(value) ? value : undefined;
      this.value = this.outcome ? this.outcome.fields.data : value;
      driver.drain(driver.raw.succeed(driver.address, run));
    } catch (error) {
      driver.engine.crash(error);
    }
    this.forgetLast();
  }

  fail(runner: Runner, error: unknown): void {
    const driver = this.driver;
    const { run, entry } = runner;
    driver.callers.unseat(runner);
    runner.release();
    const outcome = outcomeOfError(error);
    const consent = this.prepareFailure(run, entry, outcome);
    driver.wasm.fail(driver.address, run, outcome.verdict, outcome.retryAfter, consent);
    driver.drain();
    this.forgetLast();
  }

  forgetLast(): void {
    this.value = this.outcome = this.source = undefined;
  }

  expire(run: number): void {
    const driver = this.driver;
    const entry = driver.callers.entryOf(run);
    const error = new DOMException(`The task timed out after ${entry?.source.timeout} ms`, 'TimeoutError');
    const consent = this.prepareFailure(run, entry, failure(error, Verdict.TimedOut));
    driver.wasm.time_out(driver.address, run, consent, driver.tokenOf(error));
  }

  detach(run: number): void {
    const { callers } = this.driver;
    const runner = callers.runnerOf(run) as Runner;
    callers.unseat(runner);
    runner.detach();
  }

  announceRetry(run: number, attempt: number, delay: number): void {
    const { pool, callers } = this.driver;
    pool.retried++;
    pool.emit('retry', { id: callers.entryOf(run)?.id, attempt, error: this.outcome?.fields.error, delay });
  }

  /** Keeps the failure for whoever will be told of it, and asks the user's `when` if it has a say. */
  private prepareFailure(run: number, entry: Entry | undefined, outcome: Outcome): Consent {
    const { wasm, address, groups } = this.driver;
    const when = entry?.source.retry.when;
    const attempt = when && wasm.retryable_attempt(address, run, outcome.verdict);
    let consent = attempt ? Consent.Denied : Consent.NotAsked;
    try {
      const answer = attempt && when(outcome.fields.error, attempt);
      // A promise is truthy whatever it holds, and taking it for a yes could double a write.
      if (answer instanceof Promise) checkType('What retry.when returns', answer, 'boolean');
      if (answer) consent = Consent.Given;
    } catch (error) {
      report(error);
    }
    groups.noteFailure(entry?.source.group, outcome);
    this.outcome = outcome;
    this.source = entry?.source;
    return consent;
  }
}
