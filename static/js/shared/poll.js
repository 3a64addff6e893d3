// Keeps something up to date while the page is in view.

const AFTER_FAILURE_MS = 5_000;

/**
 * Runs `step` now and again after the milliseconds it resolves to; resolving to nothing stops it.
 * Returns a function that runs it again at once.
 */
export function poll(step, onError = () => {}) {
  let timer;
  async function run() {
    clearTimeout(timer);
    const delay = await step().catch((error) => {
      onError(error);
      return AFTER_FAILURE_MS;
    });
    clearTimeout(timer);
    if (delay) timer = setTimeout(runWhenVisible, delay);
  }
  function runWhenVisible() {
    if (document.hidden) document.addEventListener("visibilitychange", run, { once: true });
    else run();
  }
  run();
  return run;
}
