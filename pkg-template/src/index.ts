// First, so that the inlined module is not in the middle of the code, where gzip does worst on both.
export { init, type ModuleSource } from './runtime/load.js';
export { AjaxUtils } from './ajax-utils.js';
export { batchPost } from './batch-post.js';
export { HttpError, NetworkError, QueueFullError, ThrottledError } from './errors.js';
export { BatchTaskPool } from './layered/batch-task-pool.js';
export { MergeableTaskPool, type MergeableOptions } from './layered/mergeable-task-pool.js';
export { PooledAjaxManager } from './layered/pooled-ajax-manager.js';
export { CommonTask } from './ordered/common-task.js';
export { TaskManager } from './ordered/task-manager.js';
export * from './ordered/types.js';
export { parallel, TaskExecutor } from './parallel.js';
export { TaskPool } from './task-pool.js';
export type * from './types.js';
