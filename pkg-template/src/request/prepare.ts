import { Replay, type ResponseType } from '../generated/enums.js';
import { checkChoice, checkOptional, refuse } from '../options/check.js';
import { type Body, isForm, isSameBody, isStream, readBody } from './body.js';
import { checkToken, readHeaders } from './headers.js';
import { CREDENTIALS, type Http } from './http.js';
import { readUrl } from './url.js';

/** fetch refuses any other value in the same way as it reports a dead network, so they are checked here. */
const FETCH_CHOICES = {
  credentials: CREDENTIALS,
  mode: ['cors', 'no-cors', 'same-origin'],
  cache: ['default', 'no-store', 'reload', 'no-cache', 'force-cache', 'only-if-cached'],
  redirect: ['follow', 'error', 'manual'],
  referrerPolicy: [
    '',
    'no-referrer',
    'no-referrer-when-downgrade',
    'same-origin',
    'origin',
    'strict-origin',
    'origin-when-cross-origin',
    'strict-origin-when-cross-origin',
    'unsafe-url',
  ],
};

/** A request read and encoded at the moment it was submitted. */
export class PreparedRequest {
  readonly url: string;
  readonly origin: string;
  readonly method: string;
  readonly headers: [name: string, value: string][];
  readonly body: Body | undefined;
  /** The rest of what `fetch` is given. */
  readonly init: Record<string, unknown> = {};
  readonly responseType: ResponseType;
  readonly replay: Replay;
  readonly fetch: Http['fetch'];
  readonly beforeRequest: Http['beforeRequest'];

  constructor(task: Record<string, unknown>, http: Http = {}, defaultMethod?: string) {
    let body = readBody(task);
    const method = checkToken('method', task.method ?? defaultMethod ?? (body ? 'POST' : 'GET')).toUpperCase();
    if (/^(CONNECT|TRAC[EK])$/.test(method)) refuse('method', 'one that fetch allows', method);
    let query = '';
    if (body && (method === 'GET' || method === 'HEAD')) {
      if (task.data == null || !isForm(body)) refuse('method', 'one that takes a body', method);
      query = body.content as string;
      body = undefined;
    }
    const { href, origin } = readUrl(task.url, http.baseUrl, query);
    // The pool's credentials are for its own server, whatever URL a task names.
    const own = !http.baseUrl || http.baseUrl === origin || http.baseUrl.startsWith(`${origin}/`) ? http : {};

    const headers = new Map<string, string | null>();
    if (body?.type && body.content) headers.set('content-type', body.type);
    if (origin === (globalThis.location?.origin ?? '')) headers.set('x-requested-with', 'XMLHttpRequest');
    for (const [name, value] of own.headers ?? []) headers.set(name, value);
    if (task.headers != null)
      for (const [name, value] of readHeaders('headers', task.headers)) headers.set(name, value);

    this.url = href;
    this.origin = origin;
    this.method = method;
    this.headers = [...headers].filter((header): header is [string, string] => header[1] !== null);
    this.body = body?.content === '' && isForm(body) ? undefined : body;
    this.fetch = http.fetch;
    this.beforeRequest = own.beforeRequest;
    this.responseType =
      task.responseType == null
        ? 0
        : 1 + checkChoice('responseType', task.responseType, ['json', 'text', 'blob', 'arrayBuffer']);

    const isIdempotent =
      checkOptional('idempotent', task.idempotent, 'boolean') ??
      (/^(GET|HEAD|PUT|DELETE|OPTIONS)$/.test(method) || !!headers.get('idempotency-key'));
    this.replay = isStream(body) ? Replay.Never : isIdempotent ? Replay.Always : Replay.IfUnapplied;
    this.readInit(task, http);
  }

  private readInit(task: Record<string, unknown>, { credentials }: Http): void {
    const { init } = this;
    if (credentials) init.credentials = credentials;
    for (const name in FETCH_CHOICES) {
      const choices = FETCH_CHOICES[name as keyof typeof FETCH_CHOICES];
      if (task[name] != null) init[name] = choices[checkChoice(name, task[name], choices)];
    }
    const isSimple = /^(GET|HEAD|POST)$/.test(this.method);
    if (init.mode === 'no-cors' && !isSimple) refuse('method', "GET, HEAD or POST in mode 'no-cors'", this.method);
    if (init.cache === 'only-if-cached') checkChoice("With cache 'only-if-cached', mode", init.mode, ['same-origin']);
    if (checkOptional('keepalive', task.keepalive, 'boolean')) init.keepalive = true;
    if (this.replay === Replay.Never) init.duplex = 'half';
  }

  equals(other: PreparedRequest): boolean {
    return this.describe() === other.describe() && isSameBody(this.body, other.body);
  }

  private describe(): string {
    return JSON.stringify([this.method, this.url, [...this.headers].sort(), this.init, this.responseType]);
  }
}
