import type { Driver } from '../pool/driver.js';
import type { Wasm } from './engine.js';

/** Tells the scheduler, and the pools that asked, when the event loop has had a turn. */
export class BreakWatch {
  private readonly wasm: Wasm;
  private readonly watchers = new Set<Driver>();
  private disarm: (() => void) | undefined = undefined;

  constructor(wasm: Wasm) {
    this.wasm = wasm;
  }

  watch(driver: Driver): void {
    this.watchers.add(driver);
    if (!this.disarm) this.arm();
  }

  /** An idle pool holds no timer. */
  forget(driver: Driver): void {
    if (this.watchers.size && this.watchers.delete(driver) && !this.watchers.size) this.stop();
  }

  private arm(): void {
    const onBreak = (): void => this.resumeWatchers();
    // The message is what normally comes: timers are clamped, to a minute in a hidden tab. The timer is for fake
    // clocks, which jump without a turn of the real loop, and for jsdom, which has no MessageChannel.
    const channel = globalThis.MessageChannel && new MessageChannel();
    const timer = setTimeout(() => {
      // A task that advances a fake clock stands for slow work, not for a break.
      if (!channel || [...this.watchers].every(watcher => watcher.isResting)) onBreak();
    });
    if (channel) {
      channel.port1.onmessage = onBreak;
      channel.port2.postMessage(0);
    }
    this.disarm = () => {
      clearTimeout(timer);
      channel?.port1.close();
    };
  }

  /** Those that the new slice has no time for are left alone, or each break would cost as much as there are pools. */
  private resumeWatchers(): void {
    const { watchers } = this;
    let left = watchers.size;
    this.stop();
    for (const watcher of watchers) {
      if (!left-- || this.wasm.is_slice_over()) break;
      watchers.delete(watcher);
      watcher.resumeAfterBreak();
    }
    if (watchers.size && !this.disarm) this.arm();
  }

  private stop(): void {
    this.disarm?.();
    this.disarm = undefined;
    this.wasm.handle_break();
  }
}
