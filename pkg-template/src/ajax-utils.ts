import { batchPost, sharedPool } from './batch-post.js';
import { startSingle } from './collect/single.js';
import { checkOptional, refuse } from './options/check.js';
import { Entry } from './options/entry.js';
import { configure, unboundedCopy } from './pool/control.js';
import { notify } from './runtime/report.js';
import { TaskPool } from './task-pool.js';
import type { PoolOptions, RequestTask, Result } from './types.js';

let view: TaskPool | undefined;

export const AjaxUtils = {
  batchPost,

  /** One POST that takes no slot of the pool, though it follows the pool's `http`, `timeout` and `retry`. */
  post(
    url: string | URL,
    data?: RequestTask['data'] | ((success: boolean, data: unknown) => unknown),
    callback?: ((success: boolean, data: unknown) => unknown) | null,
  ): Promise<Result> {
    // As with jQuery, the data may be left out.
    if (typeof data === 'function' && !callback) return AjaxUtils.post(url, undefined, data as () => unknown);
    const onEnd = checkOptional('callback', callback, 'function');
    const pool = unboundedCopy(sharedPool());
    const task = { url: url ?? refuse('url', 'a string or a URL', url), data };
    const entry = new Entry(task, pool.settings).readTask(pool.settings, 'POST');
    return new Promise(resolve => startSingle(pool, entry, result => {
      resolve(result);
      notify(onEnd, undefined, result.success, result.data);
    }));
  },

  /** Changes the options of the pool behind `batchPost`. */
  configure(options: PoolOptions): void {
    configure(sharedPool(), options);
  },

  /** The pool behind `batchPost`. */
  get pool(): TaskPool {
    return (view ??= new TaskPool(sharedPool()));
  },
};
