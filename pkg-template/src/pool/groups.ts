import { Layout, Verdict } from '../generated/enums.js';
import type { Driver } from './driver.js';
import { Names } from './names.js';
import type { Fields, Outcome } from './outcome.js';

/** The names of a pool's groups, the last error of each one in trouble, and the `online` listener. */
export class Groups {
  private readonly driver: Driver;
  private readonly names = new Names<string>();
  private failures: Map<number, Fields> | undefined = undefined;
  private onOnline: (() => void) | undefined = undefined;

  constructor(driver: Driver) {
    this.driver = driver;
  }

  handleOf(name: string | undefined): number {
    if (name === undefined) return Layout.CommonGroup;
    return this.names.find(name) || this.names.add(name, this.driver.raw.open_group(this.driver.address));
  }

  forget(group: number): void {
    this.names.forget(group);
    this.failures?.delete(group);
  }

  noteFailure(name: string | undefined, { verdict, fields }: Outcome): void {
    const driver = this.driver;
    if (verdict !== Verdict.Throttled && verdict !== Verdict.Down && verdict !== Verdict.TimedOut) return;
    (this.failures ??= new Map()).set(this.handleOf(name), fields);
    if (verdict === Verdict.Throttled) {
      driver.pool.throttled++;
    } else if (verdict === Verdict.Down && !this.onOnline) {
      globalThis.addEventListener?.('online', (this.onOnline = () => {
        driver.wasm.handle_online(driver.address);
        driver.schedule();
      }));
    }
  }

  lastFailure(group: number): Fields {
    return this.failures?.get(group) as Fields;
  }

  announceHold(group: number, reason: 'throttled' | 'outage'): void {
    this.driver.pool.emit('hold', { group: this.names.nameOf(group), reason });
  }

  announceRelease(group: number): void {
    this.driver.pool.emit('release', { group: this.names.nameOf(group) });
  }

  /** An idle pool holds no listener and no result. A group gives up only on a new failure, so none is missed. */
  rest(): void {
    if (this.onOnline) globalThis.removeEventListener?.('online', this.onOnline);
    this.onOnline = this.failures = undefined;
  }
}
