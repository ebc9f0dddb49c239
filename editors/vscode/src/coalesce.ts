/**
 * Returns a function that runs task, one run at a time. Calls made during a run share one later run, so a burst of
 * keystrokes neither queues requests nor starves the screen. Its promise settles after a run that began after the call.
 */
export function coalesce(task: () => Promise<void>): () => Promise<void> {
  let last = Promise.resolve();
  let waiting = false;
  const run = (): Promise<void> => {
    waiting = false;
    return task();
  };
  return () => {
    if (!waiting) {
      waiting = true;
      last = last.then(run, run);
    }
    return last;
  };
}
