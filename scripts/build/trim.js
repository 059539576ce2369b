// Edits the module's text form, to cut what the compiler must keep but this package never uses.
import { mustReplace } from './run.js';

// A panic ends in a trap whatever it says, and the shell words the error. Trapping on entry drops the formatting.
const PANIC =
  String.raw`panicking|unwrap_failed|expect_failed|slice_index_fail|capacity_overflow|alloc_error|` +
  String.raw`raw_vec\S*handle_error|panic_already|throw_str|::fmt::|::any::Any`;
const PANIC_FUNCTION = new RegExp(String.raw`^( \(func \$\S*(?:${PANIC}).*)\n(?:  .*\n)* \)`, 'gm');

// wasm-bindgen calls closures through exports. It leaves one for every signature in js-sys in the function table.
const DEAD_TABLE_ENTRY = new RegExp(
  String.raw`\$[^\s()]*(?:${PANIC}|closures::_::invoke|::jspi::|link_mem)[^\s()]*`,
  'g',
);

const PANIC_TEXT = new RegExp(
  [
    String.raw`/rustc/[\w/]+\.rs`,
    'called `[\\w:()]+` on an? `\\w+` value',
    '00010203[0-9]+9899',
    'closure invoked recursively or after being dropped',
    'internal error: entered unreachable code',
    'finish: called (twice|before `then` returned)',
    'FnOnce called more than once',
    'LazyCell instance has previously been poisoned',
    '`async fn` resumed after completion',
    'RefCell already (mutably )?borrowed',
    'Tried to shrink to a larger capacity',
    'rwlock (has not been locked for reading|overflowed read locks)',
    'index out of bounds: the len is ',
    ' but the index is ',
    'capacity overflow',
    '<redacted>',
    'invalid enum value passed',
  ].join('|'),
  'g',
);

/**
 * @param {string} text
 * @param {Set<string>} internalNames
 * @returns {{ source: string, shortNames: Map<string, string> }} `shortNames` has the renamings, for the shell.
 */
export function trim(text, internalNames) {
  const shortNames = new Map();
  // wasm-bindgen's own imports and exports have long names with hashes, which do not compress.
  const isLong = name => /^(__|wasm_bindgen_)/.test(name) || internalNames.has(name);
  const shorten = name => (isLong(name) ? shortNames.set(name, `$${shortNames.size}`).get(name) : name);
  const source = mustReplace(
    mustReplace(text, PANIC_FUNCTION, '$1\n  (unreachable)\n )'),
    /"\.\/module_bg\.js"/g,
    '"$$"',
  )
    .replace(/^ \(elem .*/m, table => `${table.replace(DEAD_TABLE_ENTRY, '$$dead')}\n (func $dead (unreachable))`)
    .replace(/^ \(data .*/gm, data => data.replace(PANIC_TEXT, panic => '\\00'.repeat(panic.length)))
    .replace(/(?<=\((?:import "\$"|export) ")\w+/g, shorten);
  return { source, shortNames };
}
