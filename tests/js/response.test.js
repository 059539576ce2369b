// How an answer becomes a value, a result or an error.
import { HttpError, NetworkError, TaskPool } from 'wasm-task-pool';
import { expect, rejection, serve, test } from '../support/harness.js';

/** The result of one request that the server answers this way. */
async function resultOf(answer, fields) {
  const server = await serve({ '/': answer, '/moved': { json: 'moved' } });
  const [result] = await new TaskPool().batch([{ url: server.url(), method: 'POST', ...fields }]);
  return result;
}

const typed = (type, content) => ({ headers: { 'content-type': type }, ...content });

const DECODED = {
  JSON: [{ json: { rows: ['é'] } }, { rows: ['é'] }],
  'JSON null': [{ json: null }, null],
  'a +json type': [typed('application/problem+json', { body: '[1]' }), [1]],
  'JSON in odd letter case': [typed('Application/JSON; Charset=UTF-8', { body: '[1]' }), [1]],
  'JSON with a byte-order mark': [typed('Application/JSON; Charset=UTF-8', { body: '\ufeff[1]' }), [1]],
  'JSON with stray spaces in its type': [typed('application/json ;  charset=utf-8', { body: '[1]' }), [1]],
  'text that looks like JSON': [{ body: '[1]' }, '[1]'],
  'a type that only begins like JSON': [typed('application/json-seq', { body: '[1]' }), '[1]'],
  'text with no type': [{ bytes: [0xc3, 0xa9] }, 'é'],
  GBK: [typed('text/plain; charset=gbk', { bytes: [0xd6, 0xd0, 0xce, 0xc4] }), '中文'],
  'a quoted charset': [typed('text/plain; CHARSET="ISO-8859-1"', { bytes: [0xe9] }), 'é'],
  'an unknown charset': [typed('text/plain; charset=none', { body: 'é' }), 'é'],
  'a 204': [{ status: 204, body: '' }, undefined],
  'a 304': [{ status: 304, body: '' }, undefined],
  'a JSON type with no body': [typed('application/json', { body: '' }), undefined],
  'a text type with no body': [{ body: '' }, undefined],
  'a redirect': [{ status: 307, headers: { location: 'moved' } }, 'moved'],
};

for (const [kind, [answer, data]] of Object.entries(DECODED)) {
  test(`${kind} is a success with ${JSON.stringify(data)}`, async () => {
    expect(await resultOf(answer)).to.deep.include({ success: true, data });
  });
}

test('a result has the status, the headers and the attempts', async () => {
  const result = await resultOf({ status: 201, headers: { 'x-version': '7' } });
  expect(result).to.include({ success: true, status: 201, attempts: 1 });
  expect(result.headers.get('x-version')).to.equal('7');
});

test('responseType overrides the content type', async () => {
  const dataAs = async (responseType, answer) => (await resultOf(answer, { responseType })).data;
  expect(await dataAs('json', { body: '[1]' })).to.eql([1]);
  expect(await dataAs('text', { json: [1] })).to.equal('[1]');
  const buffer = await dataAs('arrayBuffer', { bytes: [0, 255] });
  expect(buffer).to.be.instanceOf(ArrayBuffer);
  expect([...new Uint8Array(buffer)]).to.eql([0, 255]);
  const blob = await dataAs('blob', { json: [1] });
  expect([blob.type, await blob.text()]).to.eql(['application/json', '[1]']);
});

test('broken JSON in a 2xx is a SyntaxError with the text in data, and is not retried', async () => {
  const result = await resultOf(typed('application/json', { body: '{"cut' }), { method: 'GET' });
  expect(result).to.include({ success: false, data: '{"cut', status: 200, attempts: 1 });
  expect(result.error).to.be.instanceOf(SyntaxError);
});

test('another status is an HttpError, and the result carries its status, data and headers', async () => {
  const result = await resultOf({ status: 422, json: { field: 'name' }, headers: { 'x-trace': 'abc' } });
  expect(result.success).to.equal(false);
  expect(result.error).to.be.instanceOf(HttpError).and.instanceOf(Error).and.include({ name: 'HttpError' });
  expect(result.error.message).to.include('422');
  for (const carrier of [result, result.error]) {
    expect(carrier).to.deep.include({ status: 422, data: { field: 'name' } });
    expect(carrier.headers.get('x-trace')).to.equal('abc');
  }
});

test('an error page that claims to be JSON is still an HttpError', async () => {
  const result = await resultOf(typed('application/json', { status: 500, body: '<h1>Oops</h1>' }));
  expect(result.error).to.be.instanceOf(HttpError).and.include({ status: 500, data: '<h1>Oops</h1>' });
});

test("no answer is a NetworkError whose cause is fetch's error, with status 0", async () => {
  const result = await resultOf({ drop: true });
  expect(result).to.include({ success: false, status: 0 });
  expect(result.error).to.be.instanceOf(NetworkError).and.include({ name: 'NetworkError' });
  expect(result.error.cause).to.be.instanceOf(TypeError);
});

test('add gives the decoded body, or rejects with the error', async () => {
  const server = await serve({ '/rows': { json: [1] }, '/gone': { status: 404 } });
  const pool = new TaskPool();
  expect(await pool.add({ url: server.url('/rows') })).to.eql([1]);
  expect(await rejection(pool.add({ url: server.url('/gone') }))).to.be.instanceOf(HttpError);
});

test('a mock of fetch that gives no real Response is named as the cause, and is not retried', async () => {
  const fetch = async () => ({ ok: true, status: 200, json: async () => 'saved' });
  const [{ error, attempts }] = await new TaskPool({ http: { fetch } }).batch([{ url: 'http://127.0.0.1/rows' }]);
  expect(error).to.be.instanceOf(TypeError).and.have.property('message').that.includes('must give a Response');
  expect(attempts).to.equal(1);
});
