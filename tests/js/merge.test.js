// Tasks that share an id.
import { TaskPool } from 'wasm-task-pool';
import {
  expect, expectTimedOut, flush, outcomes, range, test, useClock, watch, workbench,
} from '../support/harness.js';

/** `add(name, options)` submits a task of the workbench under the id 'row', and gives a view of its promise. */
function setUp(poolOptions) {
  const pool = new TaskPool(poolOptions);
  const bench = workbench();
  return { pool, bench, add: (name, options) => watch(pool.add(bench.task(name), { id: 'row', ...options })) };
}

const valuesOf = views => views.map(view => view.value);

test('join shares the run of a waiting or a running task', async () => {
  const { pool, bench, add } = setUp();
  const views = [add('a'), add('b')];
  await flush();
  views.push(add('c'));
  expect(pool).to.include({ running: 1, waiting: 0 });
  await bench.finish('a');
  expect(valuesOf(views)).to.eql(['a', 'a', 'a']);
  expect(bench.started).to.eql(['a']);
});

test('joined callers get the same error', async () => {
  const { bench, add } = setUp();
  const error = new Error('no');
  const views = [add('a'), add('b')];
  await bench.fail('a', error);
  expect(views.map(view => view.reason)).to.have.members([error, error]);
});

test('ids are compared as Map keys', async () => {
  let runs = 0;
  const ids = [0, '', '0', 0.5, '__proto__', 2 ** 53, 2 ** 32];
  const results = await new TaskPool().batch([...ids, ...ids, -0].map(id => ({ id, func: () => runs++ })));
  expect(outcomes(results)).to.eql([...range(7), ...range(7), 0]);
});

test('join shares the newest live task', async () => {
  const { bench, add } = setUp();
  const views = [add('a'), add('b', { merge: 'queue' }), add('c')];
  await bench.finish('a');
  await bench.finish('b');
  expect(valuesOf(views)).to.eql(['a', 'b', 'b']);
});

test('join shares a task that is between attempts', async () => {
  const clock = useClock();
  const { bench, add } = setUp({ retry: 1 });
  const first = add('a');
  await bench.fail('a', new Error('no'));
  const second = add('b');
  await clock.advance(200);
  await bench.finish('a');
  expect(valuesOf([first, second])).to.eql(['a', 'a']);
});

test('queue runs the tasks of one id in order, never together, whatever their priority', async () => {
  const { pool, bench, add } = setUp({ merge: 'queue' });
  const views = [add('a'), add('b'), add('c', { priority: 9 })];
  expect(await pool.add(() => 'not blocked')).to.equal('not blocked');
  expect(pool).to.include({ running: 1, waiting: 2 });
  await bench.fail('a', new Error('no'));
  await bench.finish('b');
  await bench.finish('c');
  expect(valuesOf(views)).to.eql([undefined, 'b', 'c']);
  expect(bench.peak).to.equal(1);
});

test('cancelling a queued task in the middle keeps the rest in line', async () => {
  const { bench, add } = setUp({ merge: 'queue' });
  const controller = new AbortController();
  add('a');
  add('b', { signal: controller.signal });
  add('c');
  await flush();
  controller.abort();
  await bench.finish('a');
  expect(bench.started).to.eql(['a', 'c']);
  expect(bench.peak).to.equal(1);
});

test('latest replaces a waiting task in its place, and all callers get its outcome', async () => {
  const { pool, bench, add } = setUp({ limit: 1, paused: true });
  const views = [add('a')];
  pool.add(bench.instant('other'));
  views.push(add('b', { merge: 'latest' }));
  pool.resume();
  await bench.finish('b');
  expect(valuesOf(views)).to.eql(['b', 'b']);
  expect(bench.started).to.eql(['b', 'other']);
});

test('latest waits behind a task that has started', async () => {
  const { bench, add } = setUp({ merge: 'latest' });
  const views = [add('a')];
  await flush();
  views.push(add('b'), add('c'));
  await bench.finish('a');
  await bench.finish('c');
  expect(valuesOf(views)).to.eql(['a', 'c', 'c']);
  expect(bench.peak).to.equal(1);
});

test("latest runs with the new task's options", async () => {
  const clock = useClock();
  const { add } = setUp({ merge: 'latest' });
  const views = [add('a'), add('b', { timeout: 20 })];
  await clock.advance(20);
  for (const view of views) expectTimedOut(view.reason);
});

test('cancelling one caller leaves the run, and cancelling the last one aborts it', async () => {
  const { bench, add } = setUp({ grace: 0 });
  const controllers = range(2).map(() => new AbortController());
  const views = controllers.map(({ signal }) => add('a', { signal }));
  await flush();
  controllers[0].abort('first');
  await flush();
  expect(views).to.eql([{ state: 'rejected', reason: 'first' }, { state: 'pending' }]);
  expect(bench.signal('a').aborted).to.equal(false);
  controllers[1].abort('second');
  await flush();
  expect(views[1].reason).to.equal('second');
  expect(bench.signal('a').aborted).to.equal(true);
});

test('cancelling a batch leaves a run that another batch shares', async () => {
  const { pool, bench } = setUp();
  const [first, second] = range(2).map(() => pool.batch([{ id: 'row', func: bench.task('a') }]));
  first.cancel();
  await bench.finish('a');
  expect(outcomes([...(await first), ...(await second)])).to.eql(['AbortError', 'a']);
});

test('a task does not join a cancelled run, but waits for it to end', async () => {
  useClock();
  const { pool, bench, add } = setUp();
  add('a');
  await flush();
  pool.cancel('row');
  const view = add('b');
  await bench.finish('a');
  await bench.finish('b');
  expect(view.value).to.equal('b');
  expect(bench.peak).to.equal(1);
});

test('a run has the highest priority of its callers', async () => {
  const { pool, bench, add } = setUp({ limit: 1, paused: true });
  pool.add(bench.task('other'), { priority: 1 });
  for (const priority of [0, 2, -1]) add('a', { priority });
  pool.resume();
  await flush();
  expect(bench.started).to.eql(['a']);
});

test('merged entries of a batch each get onTask with their own object', async () => {
  const tasks = ['a', 'b'].map(name => ({ id: 'row', func: () => name }));
  const seen = [];
  const results = await new TaskPool().batch(tasks, { onTask: task => seen.push(task) });
  expect(outcomes(results)).to.eql(['a', 'a']);
  expect(seen).to.have.ordered.members(tasks);
});

test('nothing is cached: a settled id runs anew, from inside its own callback too', async () => {
  const pool = new TaskPool();
  let runs = 0;
  const task = { id: 'row', func: () => ++runs };
  const again = new Promise(resolve => pool.batch([task], { onTask: () => resolve(pool.add(task)) }));
  expect(await again).to.equal(2);
  expect(await pool.add(task)).to.equal(3);
});

test('a task that waited behind its id keeps its place ahead of later ones', async () => {
  const pool = new TaskPool({ limit: 1, merge: 'queue' });
  const started = [];
  await Promise.all([['a1', 'a'], ['a2', 'a'], ['b', 'b'], ['c']].map(([name, id]) => (
    pool.add(() => started.push(name), { id })
  )));
  expect(started).to.eql(['a1', 'a2', 'b', 'c']);
});
