// Builds the package into dist/. With --faults, builds the crash tests' variant into target/dist-faults/ instead.
// With --named, keeps every name in the shell and the module, for a profiler or debugger.
import { rm } from 'node:fs/promises';
import { bundle } from './build/bundle.js';
import { writeGlue } from './build/glue.js';
import { buildModule } from './build/module.js';
import { findInternalNames } from './build/names.js';
import { fromRoot } from './build/run.js';
import { writeTypes } from './build/types.js';
import { ensureTools } from './tools.js';

const withFaults = process.argv.includes('--faults');
const isNamed = process.argv.includes('--named');
const outDir = fromRoot(withFaults ? 'target/dist-faults' : 'dist');

await ensureTools('rust');
const internalNames = isNamed ? new Set() : findInternalNames();
const module = await buildModule({ withFaults, isNamed, internalNames });
await writeGlue(module);
await rm(outDir, { recursive: true, force: true });
await bundle(module, internalNames, outDir);
if (!withFaults) await writeTypes(outDir);
