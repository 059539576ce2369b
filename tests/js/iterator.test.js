// A generator is user code too: it may use the pool between two items of a map or stream.
import { TaskPool } from 'wasm-task-pool';
import { expect, flush, range, rejection, test, watch } from '../support/harness.js';

const interfaces = {
  map: (pool, ...args) => pool.map(...args),
  async stream(pool, ...args) {
    const values = [];
    for await (const value of pool.stream(...args)) values.push(value);
    return values;
  },
};

/** Counts to five, and calls `interfere` just before it gives 2. */
function* interfering(interfere) {
  for (const item of range(5)) {
    if (item === 2) interfere();
    yield item;
  }
}

for (const [name, collect] of Object.entries(interfaces)) {
  test(`${name} keeps the item of a generator that pauses the pool until it is resumed`, async () => {
    const pool = new TaskPool(1);
    const started = [];
    const view = watch(collect(pool, interfering(() => pool.pause()), item => started.push(item)));
    await flush();
    expect(started).to.eql([0, 1]);
    pool.resume();
    await flush();
    expect([started, view.value]).to.eql([range(5), [1, 2, 3, 4, 5]]);
  });

  test(`${name} lets an urgent task that its generator adds go first`, async () => {
    const pool = new TaskPool(1);
    const started = [];
    const addUrgent = () => pool.add(() => started.push('urgent'), { priority: 1 });
    await collect(pool, interfering(addUrgent), item => started.push(item));
    expect(started).to.eql([0, 1, 'urgent', 2, 3, 4]);
  });

  test(`${name} does not run the item of a generator that cancels it, and closes that`, async () => {
    const pool = new TaskPool(1);
    const controller = new AbortController();
    const started = [];
    const items = interfering(() => controller.abort('stale'));
    const reason = await rejection(collect(pool, items, item => started.push(item), { signal: controller.signal }));
    await pool.idle();
    expect([reason, started, items.next().done]).to.eql(['stale', [0, 1], true]);
  });

  test(`${name} counts the items before a generator's error as done, and aborts none`, async () => {
    const pool = new TaskPool(1);
    const error = new Error('no');
    const signals = [];
    const items = interfering(() => {
      throw error;
    });
    expect(await rejection(collect(pool, items, (item, _, { signal }) => signals.push(signal)))).to.equal(error);
    expect(signals.map(signal => signal.aborted)).to.eql([false, false]);
    expect(pool.stats()).to.include({ succeeded: 2, cancelled: 0 });
  });
}
