// A panic or a failed allocation, forced in the test build: nothing hangs, and later work runs.
import { statSync } from 'node:fs';
import path from 'node:path';
import { pathToFileURL } from 'node:url';
import { root, run } from '../../scripts/shell.js';
import { expect, test } from '../support/harness.js';
import { callCapped } from './support/capped.js';
import { TIMEOUT } from './support/mode.js';

const FAULTY_BUILD = path.join(root, 'target/dist-faults/index.js');

const timeOf = file => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;
if (timeOf(FAULTY_BUILD) < timeOf(path.join(root, 'dist/index.js'))) {
  run(process.execPath, ['scripts/build.js', '--faults'], { stdio: 'ignore' });
}

/** Leaves work pending in every way, crashes the module, and tells how each ended. The process must exit by itself. */
async function crashAmidWork(library, probe, cause) {
  const { BatchTaskPool, TaskManager, TaskPool } = library;
  const never = () => new Promise(() => {});
  const errorOf = ({ error }) => Promise.reject(error);
  const pool = new TaskPool({ limit: 4, timeout: 3_600_000, http: { fetch: never } });
  const [paused, layered, manager] = [
    new TaskPool({ paused: true }),
    new BatchTaskPool(),
    new TaskManager({ onError() {} }),
  ];
  let signal;
  const failures = {
    running: pool.add(context => ((signal = context.signal), never()), { id: 1 }),
    merged: pool.add(never, { id: 1 }),
    backingOff: pool.add(() => Promise.reject(), { retry: { count: 1, delay: 3_600_000, maxDelay: 3_600_000 } }),
    parent: pool.add(context => context.add(never)),
    request: pool.add({ url: 'http://127.0.0.1/' }),
    map: pool.map([1, 2, 3], never),
    stream: pool.stream([1, 2, 3], never).next(),
    batch: paused.batch([never, never]).then(results => errorOf(results[1])),
    layered: new Promise(resolve => layered.addBatch(1, [never], null, (_, [result]) => resolve(result))).then(errorOf),
    managed: manager.add(({ signal }) => new Promise((_, reject) => (signal.onabort = reject))).then(errorOf),
    nextManaged: manager.add(never).then(errorOf),
  };
  const waits = [pool.idle(), paused.waitingBelow(1), manager.idle()];
  const endings = Promise.all(
    Object.entries(failures).map(([name, promise]) =>
      promise.then(
        () => [name, 'no error'],
        error => [name, error.message],
      ),
    ),
  );
  await new Promise(resolve => setTimeout(resolve, 20));

  const { force_panic: panic, exhaust_memory: exhaustMemory } = probe.newestExports();
  const armPanic = () => probe.underNextCall(panic);
  await Promise.allSettled([cause({ TaskPool, paused, never, exhaustMemory, armPanic })]);
  const messages = Object.fromEntries(await endings);
  await Promise.all(waits);
  const later = [
    await pool.add(() => 'old'),
    await new TaskPool().add(() => 'new'),
    (await manager.add(() => 'next')).value,
  ];
  return { messages, isAborted: signal.aborted, later, instances: probe.instancesMade() };
}

const CAUSES = {
  'a panic while starting a task': ({ TaskPool, armPanic, never }) => {
    armPanic();
    return new TaskPool({ timeout: 3_600_000 }).add(never);
  },
  'a panic while ending a task': ({ TaskPool, armPanic }) => new TaskPool({ timeout: 3_600_000 }).add(armPanic),
  'a panic between two items of a map': ({ TaskPool, armPanic }) => new TaskPool(1).map([1, 2, 3], armPanic),
  'a panic while cancelling': ({ paused, armPanic }) => {
    armPanic();
    paused.clear();
  },
  'a panic while reading an answer': ({ TaskPool, armPanic }) => {
    const fetch = async () => (armPanic(), Response.json(1));
    return new TaskPool({ http: { fetch } }).add({ url: 'http://127.0.0.1/' });
  },
  'a failed allocation in a batch': ({ paused, exhaustMemory, never }) => {
    exhaustMemory();
    return paused.batch(Array(10_000).fill(never));
  },
  'a failed allocation in a new pool': ({ TaskPool, exhaustMemory }) => {
    exhaustMemory();
    return Promise.allSettled(Array.from({ length: 40 }, () => new TaskPool().add(Number)));
  },
};

for (const [name, cause] of Object.entries(CAUSES)) {
  test(
    `${name} fails all pending work with an error that says so, and later work runs`,
    async () => {
      const work = `(library, probe) => (${crashAmidWork})(library, probe, ${cause})`;
      const { messages, ...rest } = await callCapped(work, { entry: pathToFileURL(FAULTY_BUILD) });
      for (const [kind, message] of Object.entries(messages)) expect(message, kind).to.match(/panic.*out of memory/);
      expect(rest).to.eql({ isAborted: true, later: ['old', 'new', 'next'], instances: 2 });
    },
    TIMEOUT,
  );
}

test('an instance that fails while it is set up fails that one call, and the next gets another', async () => {
  const [message, value] = await callCapped(async ({ TaskPool }, probe) => {
    probe.underNextCall(() => {
      throw new WebAssembly.RuntimeError('unreachable');
    });
    const pool = new TaskPool();
    const add = async () => pool.add(() => 'working');
    return [await add().catch(error => error.message), await add()];
  });
  expect(message).to.match(/panic.*out of memory/);
  expect(value).to.equal('working');
}, TIMEOUT);

test('a task that fails by a crash in its start listener is not run', async () => {
  const [message, hasRun] = await callCapped(async ({ TaskPool }, probe) => {
    const pool = new TaskPool();
    pool.on('start', () => {
      probe.underNextCall(() => {
        throw new WebAssembly.RuntimeError('unreachable');
      });
      pool.clear();
    });
    let hasRun = false;
    return [await pool.add(() => (hasRun = true)).catch(error => error.message), hasRun];
  });
  expect(message).to.match(/panic.*out of memory/);
  expect(hasRun).to.equal(false);
}, TIMEOUT);
