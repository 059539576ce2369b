/** The practical floor: an array, a counter and one promise a task, with no feature and no check. */
export function floorPool(limit) {
  const queue = [];
  let head = 0;
  let running = 0;

  function start(task, resolve, reject) {
    running++;
    task().then(
      (value) => {
        resolve(value);
        startNext();
      },
      (error) => {
        reject(error);
        startNext();
      },
    );
  }

  function startNext() {
    running--;
    if (head < queue.length) start(queue[head++], queue[head++], queue[head++]);
  }

  return (task) =>
    new Promise((resolve, reject) => {
      if (running < limit) start(task, resolve, reject);
      else queue.push(task, resolve, reject);
    });
}

const settled = Promise.resolve();

/** The floor for one task at a time, if no task may run inside the call that adds it. */
export const deferringFloor = () => (task) =>
  new Promise((resolve, reject) => settled.then(() => void task().then(resolve, reject)));

/** The floor for `map`: a counter, one `then` for each item, and a single promise. */
export function floorMap(items, limit, fn) {
  return new Promise((resolve, reject) => {
    const values = new Array(items.length);
    let next = 0;
    let left = items.length;

    function openLane() {
      let index;
      const startNext = () => fn(items[(index = next++)]).then(store, reject);
      function store(value) {
        values[index] = value;
        if (--left === 0) resolve(values);
        else if (next < items.length) startNext();
      }
      startNext();
    }

    while (next < Math.min(limit, items.length)) openLane();
  });
}
