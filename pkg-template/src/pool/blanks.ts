// When a collection finds no instance of a class, V8 forgets its layout and discards all compiled code that knew it.
// An idle pool holds nothing, so each burst of work after a pause would start at a third of the speed. One blank
// instance of each class on a task's path, never used and never freed, prevents that.
import { Entry } from '../options/entry.js';
import { defaultSettings } from '../options/settings.js';
import { noop } from '../runtime/report.js';
import { Context } from './context.js';
import { Pool } from './pool.js';
import { Runner } from './runner.js';

type MakeBlank = (pool: Pool) => unknown;

const blanks = /* @__PURE__ */ new Map<MakeBlank, unknown>();

/** Calls `make` the first time that it is given, and keeps what it returns. */
export function keepBlank(make: MakeBlank): void {
  if (blanks.has(make)) return;
  // Marked first, since a constructor may ask for its own blank.
  blanks.set(make, undefined);
  blanks.set(make, make(new Pool(defaultSettings(1))));
}

export const blankTask: MakeBlank = pool => [new Entry(noop, pool.settings), new Context(1, pool, new Runner())];
