// Bundles the shell in each of the package's formats.
import { writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { build } from 'esbuild';
import { pack } from './pack.js';
import { fromRoot } from './run.js';

/**
 * @param {{ bytes: Uint8Array, mark: string, shortNames: Map<string, string> }} module
 * @param {Set<string>} internalNames
 * @param {string} outDir
 */
export async function bundle({ bytes, mark, shortNames }, internalNames, outDir) {
  const slim = { PACKED_MODULE: '""', MODULE_MARK: JSON.stringify(mark) };
  const inlined = { ...slim, PACKED_MODULE: JSON.stringify(pack(bytes)) };
  const files = {
    'index.js': { format: 'esm', define: inlined },
    'index.cjs': { format: 'cjs', define: inlined, platform: 'node' },
    'slim.js': { format: 'esm', define: slim },
    'slim.cjs': { format: 'cjs', define: slim, platform: 'node' },
    'wasm-task-pool.global.js': { format: 'iife', define: inlined, globalName: 'WasmTaskPool', minify: true },
  };
  await Promise.all(Object.entries(files).map(([name, options]) => build({
    entryPoints: [fromRoot('pkg-template/src/index.ts')],
    absWorkingDir: fromRoot(''),
    outfile: join(outDir, name),
    bundle: true,
    target: 'es2022',
    minifySyntax: true,
    mangleProps: new RegExp(`^(${[...internalNames, ...shortNames.keys()].join('|')})$`),
    mangleCache: Object.fromEntries(shortNames),
    ...options,
  })));
  await writeFile(join(outDir, 'wasm-task-pool.wasm'), bytes);
}
