// Compiles the crate with wasm-pack, and makes the module as small as it can be without making it slower.
import { createHash } from 'node:crypto';
import { readFile, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { fromRoot, run } from './run.js';
import { trim } from './trim.js';

const FEATURES = ['bulk-memory', 'nontrapping-float-to-int', 'reference-types', 'multivalue', 'sign-ext'].map(
  feature => `--enable-${feature}`,
);
const RUST_FLAGS = [
  // Leaves out the path and line of every possible panic. Stable Rust takes it only with RUSTC_BOOTSTRAP.
  '-Zlocation-detail=none',
  // Nothing in the module recurses.
  '-Clink-arg=-zstack-size=32768',
  // Together a seventh smaller, and no slower. What must be inlined for speed says so.
  ...['inline-threshold=30', 'force-attribute=minsize', 'enable-pre=false', 'enable-load-pre=false'].map(
    option => `-Cllvm-args=-${option}`,
  ),
];
const OPTIMISATIONS = [
  // The first kilobyte is the far end of the stack.
  '--low-memory-unused',
  '--flatten',
  '--rereloop',
  '-Oz',
  '-Oz',
  // Brings like code together, for gzip.
  '--reorder-functions-by-name',
  '--converge',
  '--zero-filled-memory',
  '--strip-producers',
  '--strip-target-features',
];

/**
 * @param {{ withFaults: boolean, isNamed: boolean, internalNames: Set<string> }} options
 * @returns {Promise<{ bytes: Buffer, mark: string, glue: string, types: string, shortNames: Map<string, string> }>}
 */
export async function buildModule({ withFaults, isNamed, internalNames }) {
  const dir = fromRoot('target/bindgen');
  compile(dir, withFaults);
  const [raw, text, edited, small] = ['module_bg.wasm', 'module.wat', 'edited.wasm', 'small.wasm'].map(name =>
    join(dir, name),
  );

  run('wasm-dis', [raw, ...FEATURES, '-o', text]);
  const { source, shortNames } = trim(await readFile(text, 'utf8'), internalNames);
  await writeFile(text, source);
  run('wasm-as', [text, ...FEATURES, '-g', '-o', edited]);
  run('wasm-opt', [edited, ...FEATURES, ...OPTIMISATIONS, isNamed ? '-g' : '--strip-debug', '-o', small]);

  const [glue, types] = await Promise.all(
    ['module_bg.js', 'module.d.ts'].map(name => readFile(join(dir, name), 'utf8')),
  );
  return { ...withMark(await readFile(small)), glue, types, shortNames };
}

/**
 * Appends an empty custom section named after the contents, by which the shell knows the module of its own build.
 * @param {Buffer} bytes
 */
function withMark(bytes) {
  const mark = createHash('sha256').update(bytes).digest('hex').slice(0, 8);
  return { mark, bytes: Buffer.concat([bytes, Buffer.of(0, mark.length + 1, mark.length), Buffer.from(mark)]) };
}

/**
 * @param {string} dir
 * @param {boolean} withFaults
 */
function compile(dir, withFaults) {
  const options = [
    '--mode',
    'no-install',
    '--target',
    'bundler',
    '--no-pack',
    '--out-dir',
    dir,
    '--out-name',
    'module',
  ];
  const features = withFaults ? ['--features', 'faults'] : [];
  run('wasm-pack', ['--log-level', 'error', 'build', ...options, '--', '--locked', ...features], {
    RUSTFLAGS: RUST_FLAGS.join(' '),
    RUSTC_BOOTSTRAP: '1',
  });
}
