// One instance of the module, and the drivers that use it.
import type * as bindings from '../generated/exports.js';
import { createGlue } from '../generated/glue.js';
import type { Driver } from '../pool/driver.js';
import { BreakWatch } from './breaks.js';
import { compiledModule } from './load.js';

/** The module's own exports, without glue: a boolean comes back as 0 or 1. */
export type Wasm = typeof bindings & { memory: WebAssembly.Memory };

/** Memory never shrinks, so an instance that grew past this gets no new work, and is collected after its last. */
const LARGEST_KEPT_MEMORY = 32 << 20;

interface Tenancy {
  driver: WeakRef<Driver>;
  address: number;
}

let current: Engine | undefined;

export function currentEngine(): Engine {
  const engine = current ?? new Engine();
  if (engine.failure) throw engine.failure;
  return (current = engine);
}

export class Engine {
  /** For the hottest calls. Whoever uses it passes what it throws to `crash`. */
  readonly raw: Wasm;
  /** The same, but a trap crashes the engine, and every call after that returns 0. */
  readonly wasm: Wasm;
  readonly breaks: BreakWatch;
  /** Drivers that no pool is using. */
  readonly spares: Driver[] = [];
  /** Why the engine crashed, if it has. */
  failure: Error | undefined;
  private readonly tenancies = new Set<Tenancy>();
  // A pool may be dropped while it is paused, or remembers a rate.
  private readonly finalizer = new FinalizationRegistry<Tenancy>(tenancy => this.end(tenancy));

  constructor() {
    // First, since it words the error for a missing `WebAssembly`.
    const module = compiledModule();
    const glue = createGlue();
    const { exports } = new WebAssembly.Instance(module, glue.imports);
    const guarded = Object.entries(exports).map(([name, value]) => [name, this.guard(value)]);
    this.raw = exports as unknown as Wasm;
    this.wasm = Object.fromEntries(guarded) as Wasm;
    this.breaks = new BreakWatch(this.wasm);
    glue.start(this.wasm);
  }

  /** Makes a scheduler for `driver`. Returns its address, and the function that frees it. */
  open(driver: Driver): [address: number, close: () => void] {
    const tenancy = { driver: new WeakRef(driver), address: this.wasm.open_pool(Math.random() * 2 ** 31) };
    this.tenancies.add(tenancy);
    this.finalizer.register(driver, tenancy);
    return [tenancy.address, () => this.end(tenancy)];
  }

  retireIfLarge(): void {
    if (this.raw.memory.buffer.byteLength > LARGEST_KEPT_MEMORY) this.retire();
  }

  /** The module's state can no longer be trusted: fails all that is pending. Later work gets a new instance. */
  crash(cause: unknown): void {
    if (this.failure) return;
    const message =
      'wasm-task-pool crashed (a panic, or out of memory). Unfinished tasks have failed; new ones will run';
    const failure = (this.failure = new Error(message, { cause }));
    this.retire();
    for (const { driver } of this.tenancies) driver.deref()?.crash(failure);
  }

  private retire(): void {
    if (current === this) current = undefined;
  }

  private end(tenancy: Tenancy): void {
    if (this.tenancies.delete(tenancy)) this.wasm.close_pool(tenancy.address);
  }

  private guard(value: unknown): unknown {
    if (typeof value !== 'function') return value;
    return (...args: unknown[]): unknown => {
      try {
        return this.failure ? 0 : value(...args);
      } catch (error) {
        this.crash(error);
        return 0;
      }
    };
  }
}
