// Hands one attempt of a request to the module, and turns its answer into a result's fields.
import { HttpError, NetworkError } from '../errors.js';
import { Problem, Replay, Verdict } from '../generated/enums.js';
import type { Courier } from '../generated/exports.js';
import type { Entry } from '../options/entry.js';
import { Context } from '../pool/context.js';
import { failure, Outcome } from '../pool/outcome.js';
import type { Runner } from '../pool/runner.js';
import { noop } from '../runtime/report.js';
import type { PreparedRequest } from './prepare.js';

/** Resolves or rejects with an `Outcome`. */
export async function send(entry: Entry, context: Context): Promise<Outcome> {
  const { signal, attempt } = context;
  const request = entry.request as PreparedRequest;
  const { url, method, beforeRequest, fetch: ownFetch } = request;
  const prepared = { url, method, headers: new Headers(request.headers), attempt };
  try {
    if (beforeRequest) await beforeRequest(prepared);
    if (!ownFetch && !globalThis.fetch) throw new TypeError('There is no global fetch here: pass one as http.fetch');
  } catch (error) {
    throw failure(error, Verdict.Withdrawn);
  }
  const runner = Context.runnerOf(context);
  if (!runner || signal.aborted) throw failure(signal.reason, Verdict.Withdrawn);

  const init = { ...request.init, method, headers: prepared.headers, body: request.body?.content, signal };
  return new Promise((resolve, reject) => {
    const courier: Courier = {
      fetch: (...args) => untilDetached(runner, () => (ownFetch ?? fetch)(...args)),
      deliver(verdict, problem, retryAfter, response, data, cause) {
        const answer = response ? { data, status: response.status, headers: response.headers } : { status: 0 };
        if (problem === Problem.None) return resolve(new Outcome({ success: true, ...answer }));
        const error = errorOf(request, problem, response, data, cause);
        const isUnsent = error instanceof TypeError;
        reject(new Outcome({ success: false, error, ...answer }, isUnsent ? Verdict.Withdrawn : verdict, retryAfter));
      },
    };
    runner.driver?.wasm.send(courier, url, init, request.responseType, request.replay === Replay.Always);
  });
}

/** A fetch that ignores its signal and never settles would keep the module's future for ever. */
function untilDetached(runner: Runner, callFetch: () => Promise<Response>): Promise<Response> {
  const fetching = new Promise<Response>((resolve, reject) => {
    if (!runner.driver) return reject();
    runner.deferred = reject;
    Promise.resolve(callFetch()).then(resolve, reject);
  });
  // After a crash, the module no longer listens.
  fetching.catch(noop);
  return fetching;
}

function errorOf(
  { method, url }: PreparedRequest,
  problem: Problem,
  response: Response | undefined,
  data: unknown,
  cause: unknown,
): Error {
  // A query may hold a secret, and messages end up in logs.
  const label = `${method} ${url.replace(/[?#].*/, '')}`;
  if (!response) {
    // Outside a page, a relative URL is let through for the sake of mocks, and Node's own fetch refuses it here.
    return (cause as { cause?: { code?: string } } | undefined)?.cause?.code === 'ERR_INVALID_URL'
      ? new TypeError(`url must be absolute, or have an http.baseUrl, but got ${label}`)
      : new NetworkError(`${label} got no answer`, { cause });
  }
  const { status, headers } = response;
  const answered = `${label} was answered ${status}`;
  if (problem === Problem.Status) return new HttpError(answered, status, data, headers);
  if (problem === Problem.Syntax) return new SyntaxError(`${answered} with broken JSON`, { cause });
  if (!response.text) return new TypeError(`${answered} by an object with no text(): fetch must give a Response`);
  return new NetworkError(`${answered}, but the body broke off`, { cause }, status);
}
