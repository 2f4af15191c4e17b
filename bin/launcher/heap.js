const YOUNG_HEAP = '--max-semi-space-size';
const YOUNG_HEAP_MEGABYTES = 16;

/**
 * On a large machine V8 lets the young heap of a busy process grow to 128 MB, and only a flag at the start limits that.
 * So a worker starts over with the flag, as the same process. One that has a channel to its parent would lose it.
 * @returns {void}
 */
export function limitWorkersHeap() {
  const { argv, execArgv, execPath, env } = process;
  const isLimited = [...execArgv, env.NODE_OPTIONS].some((flags) => flags?.includes(YOUNG_HEAP));
  if (argv[2] !== 'worker' || isLimited || process.channel) return;
  process.execve?.(execPath, [execPath, `${YOUNG_HEAP}=${YOUNG_HEAP_MEGABYTES}`, ...execArgv, ...argv.slice(1)], env);
}
