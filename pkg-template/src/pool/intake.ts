// Hands tasks to the scheduler.
import type { Entry, Work } from '../options/entry.js';
import type { TaskId } from '../types.js';
import { Cell, type Sink } from './callers.js';
import { Context } from './context.js';
import type { Driver } from './driver.js';
import { firstAborted, watch, type Watcher } from './signals.js';

class CallerWatcher implements Watcher {
  constructor(
    readonly driver: Driver,
    readonly caller: number,
  ) {}

  cancel(reason: unknown): void {
    const { driver } = this;
    driver.wasm.cancel_caller(driver.address, this.caller, driver.tokenOf(reason));
    driver.flush();
  }
}

/** The promise of a live task that `entry` would join and is bound to end alike with. */
export function promiseToShare({ ids, raw, address, pool, callers }: Driver, entry: Entry): unknown {
  const key = entry.isInterchangeable && entry.joins ? ids.find(entry.id as TaskId) : 0;
  const caller = key && raw.sole_caller(address, key, entry.priority);
  const at = caller * Cell.Count;
  if (!caller || typeof callers.cells[at + Cell.Sink] !== 'function') return undefined;
  const { isInterchangeable, source } = callers.entryOf(caller) as Entry;
  if (!isInterchangeable || source.request) return undefined;
  pool.merged++;
  return callers.cells[at + Cell.Second];
}

export function submit(driver: Driver, work: Work, batch: number, sink: Sink, first: unknown, second: unknown): void {
  const { raw, address } = driver;
  let caller = 0;
  try {
    caller = typeof work === 'function' ? raw.submit_plain(address, batch) : submitEntry(driver, work, batch);
  } catch (error) {
    driver.engine.crash(error);
  }
  // With no handle the engine has crashed, and `failAll` is still to come.
  const { cells } = driver.callers;
  const at = caller ? caller * Cell.Count : cells.length;
  cells[at + Cell.Work] = work;
  cells[at + Cell.Sink] = sink;
  cells[at + Cell.First] = first;
  cells[at + Cell.Second] = second;
}

function submitEntry(driver: Driver, entry: Entry, batch: number): number {
  const { raw, address } = driver;
  const { signals } = entry;
  const aborted = firstAborted(signals);
  // A task that is already cancelled must not merge with another.
  const caller = aborted || entry.isPlain ? raw.submit_plain(address, batch) : submitWithOptions(driver, entry, batch);
  if (aborted) raw.cancel_caller(address, caller, driver.tokenOf(aborted.reason));
  else if (signals) watch(signals, (entry.watcher = new CallerWatcher(driver, caller)));
  return caller;
}

function submitWithOptions(driver: Driver, entry: Entry, batch: number): number {
  const { raw, address, ids } = driver;
  const { id, request, retry } = entry;
  let key = 0;
  let newest: Entry | undefined;
  if (id !== undefined) {
    key = ids.find(id);
    if (key) newest = driver.callers.entryOf(raw.newest_work(address, key))?.source;
    else key = ids.add(id, raw.open_key(address));
  }
  const isSame = !!newest && (request && newest.request ? request.equals(newest.request) : request === newest.request);
  const parent = entry.parent && Context.runnerOf(entry.parent);
  const caller = raw.submit(
    address, parent ? raw.lend(address, parent.run) : batch, key, entry.merge, isSame, entry.priority,
    driver.groups.handleOf(entry.group), entry.weight, entry.timeout ?? Infinity,
    entry.retries, retry.delay, retry.maxDelay, entry.replay, !!request,
  );
  if (caller >= 0) return caller;
  driver.pool.merged++;
  if (entry.joins) entry.source = newest as Entry;
  return -caller;
}
