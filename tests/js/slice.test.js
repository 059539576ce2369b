// Letting the page paint and take input during a long run of tasks.
import { TaskPool } from 'wasm-task-pool';
import { expect, range, stub, test } from '../support/harness.js';

const TASKS = 400;

const interfaces = {
  add: (pool, task) => Promise.all(range(TASKS).map(() => pool.add(task))),
  batch: (pool, task) => pool.batch(Array(TASKS).fill(task)),
  map: (pool, task) => pool.map(range(TASKS), task),
  async 'a stream that outruns its consumer'(pool, task) {
    for await (const value of pool.stream(range(TASKS), task, { buffer: 1 })) await value;
  },
};

/** How many tasks of one virtual millisecond run before the pool waits for a turn of the event loop. */
async function tasksBeforeBreak(options, submit) {
  let count = 0;
  // Not the fake timers' tick, which would fire timers inside a task.
  stub(performance, 'now', () => count);
  const done = submit(new TaskPool(options), async () => count++);
  // Microtasks alone, and many more than all the tasks would need.
  for (let turn = 0; turn < TASKS * 50; turn++) await undefined;
  const beforeBreak = count;
  await done;
  expect(count).to.equal(TASKS);
  return beforeBreak;
}

for (const [name, submit] of Object.entries(interfaces)) {
  test(`${name} takes a break before its tasks have run for 50 ms`, async () => {
    expect(await tasksBeforeBreak({}, submit)).to.be.within(5, 50);
  });
}

test('slice sets the time between breaks', async () => {
  expect(await tasksBeforeBreak({ slice: 100 }, interfaces.add)).to.be.within(50, 150);
});

test('a slice of Infinity takes no break', async () => {
  expect(await tasksBeforeBreak({ slice: Infinity }, interfaces.add)).to.equal(TASKS);
});

test('pools that a slice has no time for run after later breaks', async () => {
  let count = 0;
  stub(performance, 'now', () => count);
  const places = await Promise.all(range(100).map(() => new TaskPool(1).add(() => count++)));
  expect(places).to.have.members(range(100));
});
