// What users ask of a pool as a whole. Functions, not methods, so that a page which asks none of it drops them.
import { changeSettings, copySettings, defaultSettings, type Settings } from '../options/settings.js';
import type { PoolEvents } from '../types.js';
import { type Listener, Pool } from './pool.js';

export function configure(pool: Pool, options: unknown): void {
  const settings = changeSettings(pool.settings, options);
  const before = pool.listeners?.limit && gaugesOf(pool)[0];
  replaceSettings(pool, settings);
  const limit = before && gaugesOf(pool)[0];
  if (limit && limit !== before) pool.emit('limit', { limit });
}

/** For changes that need no check. */
export function adjust(pool: Pool, changes: Partial<Settings>): void {
  replaceSettings(pool, copySettings(pool.settings, changes));
}

function replaceSettings(pool: Pool, settings: Settings): void {
  pool.settings = settings;
  pool.driver?.configure();
  pool.driver?.schedule();
}

/** A pool with the same settings but no bound on what runs, for work outside the slots of `pool`. */
export function unboundedCopy(pool: Pool): Pool {
  const { limit, autoMax, groupLimit, ratePer, paused, disposed } = defaultSettings(Infinity);
  return new Pool(copySettings(pool.settings, { limit, autoMax, groupLimit, ratePer, paused, disposed }));
}

export function gaugesOf(pool: Pool): [limit: number, running: number, waiting: number] {
  // Only the scheduler knows where an automatic limit starts.
  const { limit, autoMax } = pool.settings;
  const driver = autoMax ? pool.lease() : pool.driver;
  const gauges = driver?.wasm.gauges(driver.address);
  return gauges ? [autoMax ? gauges[0] : limit, gauges[1], gauges[2]] : [limit, 0, 0];
}

export function cancelAll({ driver }: Pool, runningToo: boolean): void {
  driver?.wasm.cancel_all(driver.address, runningToo);
  driver?.flush();
}

/** Returns the function that unsubscribes. */
export function subscribe<E extends keyof PoolEvents>(
  pool: Pool,
  event: E,
  listener: Listener<PoolEvents[E]>,
): () => void {
  const listeners = (pool.listeners ??= {}) as Record<E, Set<object> | undefined>;
  const subscription = { listener };
  (listeners[event] ??= new Set()).add(subscription);
  return () => {
    if (listeners[event]?.delete(subscription) && !listeners[event].size) listeners[event] = undefined;
  };
}
