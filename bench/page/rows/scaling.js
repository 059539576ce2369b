import { TaskPool } from 'wasm-task-pool';
import { timeSampler } from '../timing.js';
import { expectEqual, expectIndices, indices, LIMIT, seededIntegers, trivialTasks } from '../work.js';
import { addAll, queues } from './add.js';

/** The cost for each task at ten times the tasks: linear work gives 1x, and quadratic work 10x. */
const scalingRow = (name, count, sampler, others) => ({
  name,
  unit: 'ns',
  within: { 'ours at a tenth': 1.5 },
  samplers: () => ({ ours: sampler(count), 'ours at a tenth': sampler(count / 10), ...others?.(count) }),
});

/** Times `operate(pool, id)` on each waiting task of a paused pool, and nothing else. */
const operationSampler = (operate, check) => (count) => {
  const tasks = trivialTasks(count);
  // A stride that shares no factor with the count visits each task once, and not from either end of the queue.
  const ids = indices(count).map((index) => (index * 7919) % count);
  return async () => {
    const pool = new TaskPool({ limit: LIMIT, paused: true });
    const promises = tasks.map((task, id) => pool.add(task, { id }));
    const outcomes = Promise.allSettled(promises);

    let found = 0;
    const start = performance.now();
    for (const id of ids) if (operate(pool, id)) found++;
    const elapsed = performance.now() - start;

    expectEqual('tasks found', found, count);
    pool.resume();
    check(await outcomes, count);
    return (elapsed * 1e6) / count;
  };
};

function cancelSampler(count) {
  // With a reason given, the row times the pool and not the making of DOMExceptions.
  const reason = new Error('cancelled');
  const check = (outcomes) => outcomes.forEach((outcome) => expectEqual('reason', outcome.reason, reason));
  return operationSampler((pool, id) => pool.cancel(id, reason), check)(count);
}

function prioritySampler(count) {
  const priorities = seededIntegers(count, 1000);
  const check = (outcomes) => expectIndices(outcomes.map((outcome) => outcome.value), count);
  return operationSampler((pool, id) => pool.setPriority(id, priorities[id] + 1), check)(count);
}

const addSampler = (count, open = queues.ours) => timeSampler((tasks) => addAll(open(LIMIT), tasks), count);

/** The floor shows how much of the growth any pool that holds a promise for each task has. */
const floorSamplers = (count) => ({
  floor: addSampler(count, queues.floor),
  'floor at a tenth': addSampler(count / 10, queues.floor),
});

export const scalingRows = [
  { ...scalingRow('add, 1,000,000', 1_000_000, addSampler, floorSamplers), chromiumOnly: true },
  scalingRow('cancel, 100,000', 100_000, cancelSampler),
  scalingRow('setPriority, 100,000', 100_000, prioritySampler),
];
