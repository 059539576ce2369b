// TaskPool.stream.
import { TaskPool } from 'wasm-task-pool';
import {
  expect, expectAborted, expectTimedOut, flush, never, range, rejection, sleep, test, useClock, workbench,
} from '../support/harness.js';
import { SOURCES } from '../support/sources.js';

async function collect(stream, values = []) {
  for await (const value of stream) values.push(value);
  return values;
}

const delayed = delay => sleep(delay, delay);

test('stream gives values in input order', async () => {
  const clock = useClock();
  expect(await clock.until(collect(new TaskPool().stream([30, 10, 20], delayed)))).to.eql([30, 10, 20]);
});

test('with ordered false it gives them as they end', async () => {
  const clock = useClock();
  const stream = new TaskPool().stream([30, 10, 20], delayed, { ordered: false });
  expect(await clock.until(collect(stream))).to.eql([10, 20, 30]);
});

test('fn gets the item, its index and a context; an empty input just ends', async () => {
  const pool = new TaskPool();
  const stream = pool.stream('ab', (item, index, { attempt }) => [item, index, attempt]);
  expect(await collect(stream)).to.eql([['a', 0, 1], ['b', 1, 1]]);
  expect(await collect(pool.stream([], never))).to.eql([]);
});

for (const [kind, makeSource] of Object.entries(SOURCES)) {
  test(`leaving the loop after five closes ${kind}, with at most buffer more pulled`, async () => {
    const pool = new TaskPool(2);
    const source = makeSource(Infinity);
    const values = [];
    for await (const value of pool.stream(source.items, item => item, { buffer: 3 })) {
      if (values.push(value) === 5) break;
    }
    await pool.idle();
    await flush();
    expect(values).to.eql(range(5));
    expect(source.closed).to.equal(true);
    expect(source.pulled).to.be.at.most(8);
  });

  test(`an error thrown by ${kind} reaches the loop`, async () => {
    const error = new Error('no');
    expect(await rejection(collect(new TaskPool().stream(makeSource(3, error).items, item => item)))).to.equal(error);
  });

  for (const [limit, buffer, ahead] of [[3, undefined, 6], [3, 10, 10], [3, 1, 1], [Infinity, undefined, 1024]]) {
    test(`at limit ${limit} with buffer ${buffer ?? 'unset'}, ${ahead} are pulled ahead from ${kind}`, async () => {
      useClock();
      const source = makeSource(Infinity);
      const iterator = new TaskPool(limit).stream(source.items, item => item, { buffer })[Symbol.asyncIterator]();
      await iterator.next();
      await flush();
      // The value in the consumer's hands may or may not count as consumed.
      expect(source.pulled).to.be.within(ahead, ahead + 1);
      await iterator.return();
    });
  }
}

test('a slow first item holds an ordered stream to its buffer', async () => {
  const source = SOURCES['a generator'](Infinity);
  collect(new TaskPool(2).stream(source.items, item => (item === 0 ? never() : item), { buffer: 5 }));
  await flush();
  expect(source.pulled).to.equal(5);
});

test('leaving the loop aborts the items that run', async () => {
  const bench = workbench();
  const stream = new TaskPool(2).stream(range(10), (item, _, context) => (item ? bench.task(item)(context) : 'first'));
  for await (const value of stream) {
    expect(value).to.equal('first');
    await flush();
    break;
  }
  await flush();
  expect(bench.started.map(item => bench.signal(item).aborted)).to.eql([true, true]);
  for (const item of [1, 2]) await bench.fail(item, new Error('aborted'));
  expect(bench.started).to.eql([1, 2]);
});

test("an item's error is thrown in the loop, after the values before it, and closes the source", async () => {
  const source = SOURCES['a generator'](Infinity);
  const error = new Error('no');
  const values = [];
  const stream = new TaskPool(1).stream(source.items, item => (item === 2 ? Promise.reject(error) : item));
  expect(await rejection(collect(stream, values))).to.equal(error);
  expect(values).to.eql([0, 1]);
  expect(source.closed).to.equal(true);
});

test('calls of next that overlap get the values in order', async () => {
  const iterator = new TaskPool().stream(range(2), item => item)[Symbol.asyncIterator]();
  const steps = await Promise.all(range(4).map(() => iterator.next()));
  expect(steps.map(step => (step.done ? 'done' : step.value))).to.eql([0, 1, 'done', 'done']);
});

test('task options apply to each item', async () => {
  const clock = useClock();
  expectTimedOut(await rejection(clock.until(collect(new TaskPool().stream([1], never, { timeout: 20 })))));
});

test('a signal or dispose ends a loop that is waiting', async () => {
  const pool = new TaskPool({ grace: 0 });
  const controller = new AbortController();
  const signalled = rejection(collect(pool.stream([1], never, { signal: controller.signal })));
  const disposed = rejection(collect(pool.stream([1], never)));
  await flush();
  controller.abort('stale');
  expect(await signalled).to.equal('stale');
  pool.dispose();
  expectAborted(await disposed);
});

test('one stream may feed another in the same pool at limit 1', async () => {
  const pool = new TaskPool(1);
  const doubled = pool.stream(range(5), item => item * 2);
  expect(await collect(pool.stream(doubled, item => item + 1))).to.eql([1, 3, 5, 7, 9]);
});

test('the value in the hands of the loop still counts against the buffer', async () => {
  let [consumed, furthest] = [0, 0];
  function* items() {
    for (let pulled = 1; pulled <= 50; pulled++) {
      furthest = Math.max(furthest, pulled - consumed);
      yield pulled;
    }
  }
  for await (const value of new TaskPool(8).stream(items(), item => item, { buffer: 3 })) consumed = value;
  expect([consumed, furthest]).to.eql([50, 3]);
});

test('a buffer of Infinity gives every value', async () => {
  const stream = new TaskPool(1).stream(range(50), item => item, { buffer: Infinity });
  expect(await collect(stream)).to.eql(range(50));
});

test('no item runs inside a call of next', async () => {
  let isInNext = false;
  const iterator = new TaskPool(2).stream(range(20), () => isInNext, { buffer: 2 });
  for (let count = 0; count < 20; count++) {
    isInNext = true;
    const step = iterator.next();
    isInNext = false;
    expect(await step).to.eql({ value: false, done: false });
  }
});

test('calls of next made together are all answered, whatever the buffer', async () => {
  const iterator = new TaskPool(2).stream([1, 2, 3], item => item, { buffer: 1 });
  const steps = await Promise.all([iterator.next(), iterator.next(), iterator.next(), iterator.next()]);
  expect(steps.map(step => step.value)).to.eql([1, 2, 3, undefined]);
});
