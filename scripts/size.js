// What a page that imports `batchPost` downloads, minified and gzipped. Run directly, it fails on growth.
import { readFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { gzipSync } from 'node:zlib';
import { build } from 'esbuild';
import { root } from './shell.js';

/** The sizes last reached, in bytes. */
const REACHED = { inline: 34_400, slim: 33_700 };
const TOLERANCE = 1.05;

/** @param {Uint8Array} bytes */
const gzipped = bytes => gzipSync(bytes, { level: 9 }).length;

/** @param {string} contents */
async function pageSize(contents) {
  const { outputFiles } = await build({
    stdin: { contents, resolveDir: root }, bundle: true, minify: true, format: 'esm', write: false,
  });
  return gzipped(outputFiles[0].contents);
}

/** @returns {Promise<{ inline: number, slim: number, module: number }>} `slim` includes `module`. */
export async function measureSizes() {
  const module = gzipped(await readFile(join(root, 'dist/wasm-task-pool.wasm')));
  return {
    inline: await pageSize("export { batchPost } from 'wasm-task-pool'"),
    slim: await pageSize("export { batchPost, init } from 'wasm-task-pool/slim'") + module,
    module,
  };
}

if (process.argv[1] === fileURLToPath(import.meta.url)) {
  const sizes = await measureSizes();
  console.log('Gzipped bytes:', sizes);
  for (const [entry, reached] of Object.entries(REACHED)) {
    if (sizes[entry] > reached * TOLERANCE) throw new Error(`${entry} has grown more than 5% past ${reached} bytes`);
  }
}
