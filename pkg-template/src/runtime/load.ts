// Gets the compiled module: from the bytes inside the default entry, or from what `init` was given.
import { kindOf } from '../options/check.js';
import { unpack } from './unpack.js';

/** Set by the bundler. Empty in the slim entry. */
declare const PACKED_MODULE: string;
/** The name of a custom section that only the module of this build has. */
declare const MODULE_MARK: string;

export type ModuleSource = string | URL | Response | BufferSource | WebAssembly.Module;

let compiled: WebAssembly.Module | undefined;

export function compiledModule(): WebAssembly.Module {
  if (compiled) return compiled;
  const bytes = inlinedBytes();
  try {
    return (compiled = new WebAssembly.Module(bytes));
  } catch (cause) {
    throw cannotRun(cause);
  }
}

/**
 * Compiles the module ahead of first use. The slim entry needs this, with the file `wasm-task-pool/wasm` as a URL, a
 * response, bytes or a compiled module.
 */
export async function init(source?: ModuleSource | PromiseLike<ModuleSource>): Promise<void> {
  if (compiled) return;
  const given = await (source ?? inlinedBytes());
  if (kindOf(given) === 'WebAssembly.Module') {
    compiled ??= checked(given);
    return;
  }
  const bytes = await bytesOf(given);
  let module;
  try {
    module = await WebAssembly.compile(bytes);
  } catch (cause) {
    const isFaultOfBytes = globalThis.WebAssembly && !WebAssembly.validate(bytes);
    throw isFaultOfBytes ? wrongSource('something that is not WebAssembly', cause) : cannotRun(cause);
  }
  compiled ??= checked(module);
}

function inlinedBytes(): BufferSource {
  const text = PACKED_MODULE;
  if (!text)
    throw new Error("wasm-task-pool/slim is not loaded: first await init(url), with the URL of 'wasm-task-pool/wasm'");
  return unpack(text);
}

async function bytesOf(source: ModuleSource): Promise<BufferSource> {
  if (ArrayBuffer.isView(source) || kindOf(source) === 'ArrayBuffer') return source as BufferSource;
  const isUrl = typeof source === 'string' || kindOf(source) === 'URL';
  const response = !isUrl
    ? (source as Response)
    : await fetch(source as string).catch((cause: unknown) => {
        throw wrongSource(`no answer from ${source as string}`, cause);
      });
  if (!response.ok)
    throw wrongSource(response.status ? `status ${response.status} from ${response.url}` : kindOf(source));
  return response.arrayBuffer();
}

function checked(module: WebAssembly.Module): WebAssembly.Module {
  if (WebAssembly.Module.customSections(module, MODULE_MARK).length) return module;
  throw wrongSource("another WebAssembly module, or another version's");
}

function wrongSource(got: string, cause?: unknown): Error {
  return new TypeError(`init got ${got}: serve the file 'wasm-task-pool/wasm', and pass its URL or bytes`, { cause });
}

function cannotRun(cause: unknown): Error {
  const message =
    'wasm-task-pool needs WebAssembly, which is missing or forbidden here. ' +
    "If the page has a Content-Security-Policy, add 'wasm-unsafe-eval' to its script-src";
  return new Error(message, { cause });
}
