import fastq from 'fastq';
import pLimit from 'p-limit';
import PQueue from 'p-queue';
import { TaskPool } from 'wasm-task-pool';
import { deferringFloor, floorPool } from '../floor.js';
import { timedRow } from '../timing.js';
import { LIMIT, thousands } from '../work.js';

const callTask = (task) => task();

/** For each queue, a function from a limit to a new queue's way of adding a task. */
export const queues = {
  ours(limit) {
    const pool = new TaskPool(limit);
    return (task) => pool.add(task);
  },
  fastq: (limit) => fastq.promise(callTask, limit).push,
  'p-limit': pLimit,
  'p-queue'(concurrency) {
    const queue = new PQueue({ concurrency });
    return (task) => queue.add(task);
  },
  floor: floorPool,
};

/** One contender for each queue, all running `use(open, input)`. */
export function withEachQueue(use) {
  return Object.fromEntries(Object.entries(queues).map(([name, open]) => [name, (input) => use(open, input)]));
}

export const addAll = (add, tasks) => Promise.all(tasks.map((task) => add(task)));

async function addInTurn(add, tasks) {
  const values = [];
  for (const task of tasks) values.push(await add(task));
  return values;
}

const smallTargets = { fastq: 1, 'p-limit': 2, 'p-queue': 1 };

const addRow = (count, faster) =>
  timedRow({
    name: `add, ${thousands(count)}`,
    count,
    faster,
    contenders: withEachQueue((open, tasks) => addAll(open(LIMIT), tasks)),
  });

export const addRows = [
  addRow(20, smallTargets),
  addRow(1000, smallTargets),
  addRow(100_000, { fastq: 2, 'p-limit': 4, 'p-queue': 8 }),
  timedRow({
    name: 'add, one at a time',
    count: 1000,
    faster: smallTargets,
    contenders: {
      ...withEachQueue((open, tasks) => addInTurn(open(LIMIT), tasks)),
      'floor, in a microtask': (tasks) => addInTurn(deferringFloor(), tasks),
    },
  }),
];
