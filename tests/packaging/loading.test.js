// The package's files in a page with no bundler, and what it says when it cannot load.
import { expect, test } from '../support/harness.js';
import { SLOW } from './support/consumer.js';
import { DIST, serveFolder, visit } from './support/pages.js';
import { expectPageSaves, expectSaves } from './support/saving.js';

const SCRIPT_TAG = `<script src="${DIST}/wasm-task-pool.global.js"></script>`;

/** In the page: the messages of using the script tag's package, and of its `init`. */
async function failuresOfUse() {
  const { batchPost, init } = globalThis.WasmTaskPool;
  const attempts = [async () => (await batchPost([() => 'works']))[0].data, () => init().then(() => 'works')];
  return Promise.all(attempts.map(attempt => attempt().catch(error => error.message)));
}

test(
  'a script tag',
  async () => {
    await expectPageSaves(
      await serveFolder('.', { html: `${SCRIPT_TAG}<script>save = WasmTaskPool.batchPost</script>` }),
    );
  },
  SLOW,
);

test(
  'the slim entry says what is wrong, then loads a module served as application/octet-stream',
  async () => {
    const page = await visit(await serveFolder('.', { html: '<title>Slim</title>' }));
    const [early, missing, notWasm, otherVersion] = await page.evaluate(async dist => {
      const { batchPost, init } = (globalThis.slim = await import(`${dist}/slim.js`));
      const messages = [];
      // The last bytes name the build.
      const otherBuild = new Uint8Array(await (await fetch(`${dist}/wasm-task-pool.wasm`)).arrayBuffer()).fill(122, -2);
      const loads = ['/missing.wasm', '/', otherBuild].map(source => () => init(source));
      for (const attempt of [async () => batchPost([Number]), ...loads]) {
        await attempt().catch(error => messages.push(error.message));
      }
      await Promise.all([init(`${dist}/wasm-task-pool.wasm`), init(fetch(`${dist}/wasm-task-pool.wasm`))]);
      return messages;
    }, DIST);
    expect(early).to.include('slim').and.include('await init');
    expect(missing).to.include('404').and.include('wasm-task-pool/wasm');
    expect(notWasm).to.include('not WebAssembly').and.include('wasm-task-pool/wasm');
    expect(otherVersion).to.include('another version');
    await expectSaves(tasks => page.evaluate(tasks => globalThis.slim.batchPost(tasks), tasks));
  },
  SLOW,
);

for (const browser of ['chromium', 'firefox']) {
  test(
    `a Content-Security-Policy needs 'wasm-unsafe-eval' and no more, and the error says so, in ${browser}`,
    async () => {
      const under = policy => serveFolder('.', { html: SCRIPT_TAG, headers: { 'content-security-policy': policy } });
      const page = await visit(await under("default-src 'self'"), browser);
      for (const message of await page.evaluate(failuresOfUse)) {
        expect(message).to.include('Content-Security-Policy').and.include("'wasm-unsafe-eval'");
      }
      await page.goto(await under("default-src 'self' 'wasm-unsafe-eval'"));
      expect(await page.evaluate(failuresOfUse)).to.eql(['works', 'works']);
    },
    SLOW,
  );
}

test(
  'without WebAssembly, the error says so',
  async () => {
    const page = await visit(
      await serveFolder('.', { html: `<script>delete window.WebAssembly</script>${SCRIPT_TAG}` }),
    );
    for (const message of await page.evaluate(failuresOfUse)) expect(message).to.include('needs WebAssembly');
  },
  SLOW,
);

test(
  'two copies in one page are independent',
  async () => {
    const page = await visit(await serveFolder('.', { html: SCRIPT_TAG }));
    await page.evaluate(async dist => {
      globalThis.second = await import(`${dist}/index.js`);
      globalThis.WasmTaskPool.AjaxUtils.pool.pause();
      globalThis.held = globalThis.WasmTaskPool.batchPost([{ id: 1, func: () => 'first' }]);
    }, DIST);
    await expectSaves(tasks => page.evaluate(tasks => globalThis.second.batchPost(tasks), tasks));
    const first = await page.evaluate(async () => {
      const { pool } = globalThis.WasmTaskPool.AjaxUtils;
      const { waiting } = pool;
      pool.resume();
      return [waiting, (await globalThis.held)[0].data];
    });
    expect(first).to.eql([1, 'first']);
  },
  SLOW,
);
