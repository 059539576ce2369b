// Turns wasm-bindgen's output into pkg-template/src/generated/: its glue as a function, so that each instance of the
// module gets its own and nothing runs at import, and its enums as constants that the bundler inlines.
import { mkdir, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { transform } from 'esbuild';
import { fromRoot, mustReplace } from './run.js';

const ENUM = /^export enum \w+ \{[^}]*\}/gm;
const EXPORTED_FUNCTION = /^export function (\w+)(\([^]*?^\}.*)/gm;

/** @param {{ glue: string, types: string, shortNames: Map<string, string> }} module */
export async function writeGlue({ glue, types, shortNames }) {
  const dir = fromRoot('pkg-template/src/generated');
  const enums = types.match(ENUM) ?? [];
  const declarations = types.replace(ENUM, '').replaceAll('export function', 'export declare function');
  const enumNames = enums.map(text => text.split(' ')[2]).filter(name => declarations.includes(`: ${name}`));
  const files = {
    'enums.ts': enums.join('\n').replaceAll('export enum', 'export const enum'),
    'exports.ts': `import type { ${enumNames} } from './enums.js';\n${declarations}`,
    'glue.js': await asFactory(adapt(glue), shortNames),
    'glue.d.ts': 'export function createGlue(): ' +
      '{ imports: WebAssembly.Imports; start(exports: object): void };',
  };
  await mkdir(dir, { recursive: true });
  await Promise.all(Object.entries(files).map(([name, text]) => writeFile(join(dir, name), `${text}\n`)));
}

/** @param {string} glue */
function adapt(glue) {
  const edits = [
    // jsdom has no TextDecoder, and the module's strings are short and ASCII.
    [/^function getStringFromWasm0[^]*?^\}/m,
      'function getStringFromWasm0(at, length) { ' +
      'return String.fromCharCode.apply(null, new Uint8Array(wasm.memory.buffer, at >>> 0, length)); }'],
    [/^let cachedTextDecoder = .*\ncachedTextDecoder\.decode\(\);/m, ''],
    // Fake timers replace queueMicrotask. Told that there is none, futures run on a promise.
    [/arg0\.queueMicrotask;/, 'undefined;'],
    // The module drops every closure that it makes, so none needs a finalizer.
    [/^const CLOSURE_DTORS = [^;]*;|CLOSURE_DTORS\.\w+\(.*\);/gm, ''],
    // Wherever the shell runs, globalThis exists.
    [/(?<=static_accessor_\w+\(\) \{\n)[^}]*/g, 'return addToExternrefTable0(globalThis);\n'],
  ];
  return edits.reduce((text, [pattern, replacement]) => mustReplace(text, pattern, replacement), glue);
}

/**
 * Keeps only what the module imports: the shell calls its exports directly.
 * @param {string} glue
 * @param {Map<string, string>} shortNames
 */
async function asFactory(glue, shortNames) {
  const imports = [];
  const rest = glue.replace(EXPORTED_FUNCTION, (text, name, definition) => {
    if (!shortNames.has(name)) return text;
    imports.push(shortNames.get(name) + definition);
    return '';
  });
  const body = `${rest.replace(/^export const \w+ = Object\.freeze\([^)]*\);/gm, '').replace(/^export /gm, '')}
    KEEP({ imports: { $: { ${imports} } }, start(exports) { wasm = exports; wasm.__wbindgen_start(); } });`;
  const { code } = await transform(body, { format: 'esm', treeShaking: true });
  return `export function createGlue() {\n${mustReplace(code, /^KEEP\(/m, 'return (')}}`;
}
