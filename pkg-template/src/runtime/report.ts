export function noop(): void {}

/** Reports an error that has no caller to go to, as an uncaught one would be. */
export function report(error: unknown): void {
  try {
    (globalThis.reportError ?? console.error)(error);
  } catch (thrown) {
    // Some test set-ups make these throw. That should fail the test, not the pool.
    void Promise.reject(thrown);
  }
}

/** Calls a user's callback, if there is one. What it throws or rejects with is reported. */
export function notify<A, B, C>(
  callback: ((a: A, b: B, c: C) => unknown) | null | undefined,
  self?: unknown,
  ...args: [a?: A, b?: B, c?: C]
): void {
  try {
    const returned = callback?.apply(self, args as [A, B, C]);
    if (returned instanceof Promise) returned.catch(report);
  } catch (error) {
    report(error);
  }
}

export function abortError(): DOMException {
  return new DOMException('The task was cancelled', 'AbortError');
}

type Handler = (outcome: unknown) => void;

/** Calls one of the two, once and later, as `await` would. A promise's own `then` might call back at once, or twice. */
export function whenSettled(value: unknown, onValue: Handler, onError: Handler): void {
  if (value instanceof Promise && value.then === Promise.prototype.then) value.then(onValue, onError);
  else void Promise.prototype.then.call(Promise.resolve(value), onValue, onError);
}

const settled = /* @__PURE__ */ Promise.resolve();

/** Like `queueMicrotask`, which fake timers replace. */
export function soon(callback: () => void): void {
  void settled.then(callback);
}
