import mapLimit from 'async/mapLimit.js';
import pMap, { pMapIterable } from 'p-map';
import { parallel, TaskPool } from 'wasm-task-pool';
import { floorMap } from '../floor.js';
import { timedRow } from '../timing.js';
import { indices, LIMIT, thousands } from '../work.js';

const faster = { 'async.mapLimit': 2, 'p-map': 3.5 };
const identity = async (item) => item;

export const maps = {
  ours: (items) => new TaskPool(LIMIT).map(items, identity),
  'async.mapLimit': (items) => mapLimit(items, LIMIT, identity),
  'p-map': (items) => pMap(items, identity, { concurrency: LIMIT }),
};

const mapRow = (count) =>
  timedRow({
    name: `map, ${thousands(count)}`,
    count,
    faster,
    input: indices,
    contenders: { ...maps, floor: (items) => floorMap(items, LIMIT, identity) },
  });

// mapLimit takes a plain function for callback style. A callback costs it less than an async wrapper would.
const callWithCallback = (task, done) => task().then((value) => done(null, value), done);

const parallelRow = (count) =>
  timedRow({
    name: `parallel, ${thousands(count)}`,
    count,
    faster,
    contenders: {
      ours: (tasks) => parallel(tasks, LIMIT),
      'async.mapLimit': (tasks) => mapLimit(tasks, LIMIT, callWithCallback),
      'p-map': (tasks) => pMap(tasks, (task) => task(), { concurrency: LIMIT }),
      floor: (tasks) => floorMap(tasks, LIMIT, (task) => task()),
    },
  });

async function collect(iterable) {
  const values = [];
  for await (const value of iterable) values.push(value);
  return values;
}

export const streams = {
  ours: (items) => collect(new TaskPool(LIMIT).stream(items, identity)),
  // The same read-ahead as ours has by default.
  pMapIterable: (items) => collect(pMapIterable(items, identity, { concurrency: LIMIT, backpressure: 2 * LIMIT })),
};

export const collectionRows = [
  ...[1000, 100_000].map(mapRow),
  ...[1000, 100_000].map(parallelRow),
  timedRow({ name: 'stream, 10,000', count: 10_000, faster: { pMapIterable: 2 }, input: indices, contenders: streams }),
];
