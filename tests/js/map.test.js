// TaskPool.map.
import { TaskPool } from 'wasm-task-pool';
import {
  expect, expectAborted, flush, never, range, rejection, sleep, test, useClock, watch, workbench,
} from '../support/harness.js';
import { SOURCES } from '../support/sources.js';

test('map gives values in input order, calling fn with the item, its index and a context', async () => {
  const clock = useClock();
  const mapped = new TaskPool().map([30, 10, 20], (delay, index, { attempt }) => sleep(delay, [delay, index, attempt]));
  expect(await clock.until(mapped)).to.eql([[30, 0, 1], [10, 1, 1], [20, 2, 1]]);
});

test('map takes any iterable, an empty one too, and calls nothing inside the call', async () => {
  const pool = new TaskPool();
  const seen = [];
  const mapped = pool.map(new Set(['a', undefined]), item => seen.push(item));
  expect(seen).to.eql([]);
  expect(await mapped).to.eql([1, 2]);
  expect(await pool.map([], never)).to.eql([]);
});

for (const [kind, makeSource] of Object.entries(SOURCES)) {
  test(`map pulls from ${kind} only as slots open`, async () => {
    const source = makeSource(5);
    const bench = workbench();
    const mapped = new TaskPool(2).map(source.items, (item, _, context) => bench.task(item)(context));
    await flush();
    expect(source.pulled).to.equal(2);
    await bench.finish(1);
    expect(source.pulled).to.equal(3);
    for (const item of [0, 2, 3, 4]) await bench.finish(item);
    expect(await mapped).to.eql(range(5));
    expect(bench.peak).to.equal(2);
  });

  test(`the first error rejects, aborts the siblings and closes ${kind}`, async () => {
    const pool = new TaskPool(4);
    const source = makeSource(100);
    const bench = workbench();
    const error = new Error('third');
    const view = watch(pool.map(source.items, (item, _, context) => bench.task(item)(context)));
    await bench.fail(2, error);
    expect(view.reason).to.equal(error);
    expect([0, 1, 3].map(item => bench.signal(item).aborted)).to.eql([true, true, true]);
    expect(source.closed).to.equal(true);
    await bench.fail(3, new Error('a later one, which must not be unhandled'));
    for (const item of [0, 1]) await bench.finish(item);
    expect(bench.started).to.eql(range(4));
    expect(pool).to.include({ running: 0, waiting: 0 });
  });

  test(`an error thrown by ${kind} rejects the map`, async () => {
    const pool = new TaskPool(2);
    const error = new Error('no');
    expect(await rejection(pool.map(makeSource(3, error).items, item => item))).to.equal(error);
    await pool.idle();
  });

  test(`a signal rejects the map and closes ${kind}`, async () => {
    const source = makeSource(Infinity);
    const controller = new AbortController();
    const view = watch(new TaskPool({ grace: 0 }).map(source.items, never, { signal: controller.signal }));
    await flush();
    controller.abort('stale');
    await flush();
    expect(view.reason).to.equal('stale');
    expect(source.closed).to.equal(true);
  });
}

test('with stopOnError false all run, and an AggregateError holds the errors in input order', async () => {
  const bench = workbench();
  const errors = [new Error('first'), new Error('second')];
  const run = (item, _, context) => bench.task(item)(context);
  const view = watch(new TaskPool(2).map(range(3), run, { stopOnError: false }));
  await bench.fail(1, errors[1]);
  await bench.fail(0, errors[0]);
  expect(view.state).to.equal('pending');
  await bench.finish(2);
  expect(view.reason).to.be.instanceOf(AggregateError);
  expect(view.reason.errors).to.have.ordered.members(errors);
});

test('timeout and retry apply to each item', async () => {
  const clock = useClock();
  const hangOnce = (item, _, { attempt }) => (attempt === 1 ? never() : item);
  expect(await clock.until(new TaskPool(2).map(range(3), hangOnce, { timeout: 20, retry: 1 }))).to.eql(range(3));
});

test('weight applies to each item', async () => {
  const pool = new TaskPool(4);
  pool.map(range(4), never, { weight: 2 });
  await flush();
  expect(pool.running).to.equal(2);
});

for (const [priority, order] of [[0, ['a', 'added', 'b']], [1, ['a', 'b', 'added']]]) {
  test(`at priority ${priority}, a map's items and a task added meanwhile start as ${order}`, async () => {
    const pool = new TaskPool(1);
    const bench = workbench();
    pool.map(['a', 'b'], (item, _, context) => bench.task(item)(context), { priority });
    await flush();
    pool.add(bench.instant('added'));
    await bench.finish('a');
    await bench.finish('b');
    expect(bench.started).to.eql(order);
  });
}

test('a map follows pause and a raised limit, and keeps the pool from being idle', async () => {
  const pool = new TaskPool({ limit: 1, paused: true });
  pool.map(range(10), never);
  const idle = watch(pool.idle());
  await flush();
  expect(pool.running).to.equal(0);
  pool.configure({ paused: false });
  await flush();
  pool.limit = 4;
  await flush();
  expect(pool.running).to.equal(4);
  expect(idle.state).to.equal('pending');
});

test('clear ends a map that has items left, with no unhandled rejection', async () => {
  const pool = new TaskPool({ paused: true });
  const mapped = pool.map(range(10), never);
  await flush();
  pool.clear();
  await flush();
  expectAborted(await rejection(mapped));
});

test('an item may add a child at limit 1', async () => {
  expect(await new TaskPool(1).map(range(3), (item, _, { add }) => add(() => item * 2))).to.eql([0, 2, 4]);
});

test("an item that outlives its cancelled map is not followed by another, in a later map's turn", async () => {
  const pool = new TaskPool({ limit: 1, grace: Infinity });
  const bench = workbench();
  const controller = new AbortController();
  const run = (item, _, context) => bench.task(item)(context);
  pool.map(['a', 'b', 'c'], run, { signal: controller.signal });
  await flush();
  controller.abort();
  pool.map(['x', 'y'], run);
  await bench.finish('a');
  expect(bench.started).to.eql(['a', 'x']);
});
