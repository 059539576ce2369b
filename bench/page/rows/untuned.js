// Shapes of work that the pool was not tuned on. The target is only that no peer wins.
import pLimit from 'p-limit';
import { TaskPool } from 'wasm-task-pool';
import { timedRow } from '../timing.js';
import { expectIndices, indices, LIMIT, trivialTasks } from '../work.js';
import { addAll, withEachQueue } from './add.js';
import { maps, streams } from './collections.js';

const faster = { fastq: 1, 'p-limit': 1, 'p-queue': 1 };

const addRow = (name, limit, input) =>
  timedRow({
    name,
    count: 10_000,
    faster,
    input,
    contenders: withEachQueue((open, tasks) => addAll(open(limit), tasks)),
  });

const timerTasks = (count) => indices(count).map((index) => () => new Promise((done) => setTimeout(done, 1, index)));

const TASKS_IN_A_POOL = 4;
const GROUPS = 10_000;

function groupsWithPLimit(entries) {
  const overall = pLimit(LIMIT);
  const groups = new Map();
  const add = ({ task, group }) => {
    if (!groups.has(group)) groups.set(group, pLimit(1));
    return groups.get(group)(overall, task);
  };
  return Promise.all(entries.map(add));
}

function* counting(count) {
  for (let index = 0; index < count; index++) yield index;
}

async function* countingAsync(count) {
  for (let index = 0; index < count; index++) yield index;
}

function generatorRow(name, contenders, generate) {
  const entries = Object.entries(contenders);
  return timedRow({
    name,
    count: 10_000,
    faster: Object.fromEntries(entries.filter(([peer]) => peer !== 'ours').map(([peer]) => [peer, 1])),
    input: (count) => count,
    contenders: Object.fromEntries(entries.map(([peer, run]) => [peer, (count) => run(generate(count))])),
  });
}

export const untunedRows = [
  addRow('limit 1', 1),
  addRow('limit 1,000', 1000),
  // At a low limit every contender would only wait for the same timers.
  addRow('real timers, limit 1,000', 1000, timerTasks),
  timedRow({
    name: '10,000 small pools',
    count: 10_000 * TASKS_IN_A_POOL,
    faster,
    input: (count) => indices(count / TASKS_IN_A_POOL).map(() => trivialTasks(TASKS_IN_A_POOL)),
    check: (pools) => pools.forEach((values) => expectIndices(values, TASKS_IN_A_POOL)),
    contenders: withEachQueue((open, pools) => Promise.all(pools.map((tasks) => addAll(open(2), tasks)))),
  }),
  timedRow({
    name: '10,000 groups',
    count: 2 * GROUPS,
    faster: { 'p-limit': 1 },
    input: (count) => trivialTasks(count).map((task, index) => ({ task, group: `group-${index % GROUPS}` })),
    contenders: {
      ours(entries) {
        const pool = new TaskPool({ limit: LIMIT, groupLimit: 1 });
        return Promise.all(entries.map(({ task, group }) => pool.add(task, { group })));
      },
      'p-limit': groupsWithPLimit,
    },
  }),
  generatorRow('map, generator', maps, counting),
  generatorRow('map, async generator', maps, countingAsync),
  generatorRow('stream, generator', streams, counting),
  generatorRow('stream, async generator', streams, countingAsync),
];
