const YOUNG_HEAP = '--max-semi-space-size';
const FLAGS = [`${YOUNG_HEAP}=16`, '--heap-growing-percent=50'];

/**
 * On a large machine V8 lets a busy process's young heap grow to 128 MB, and its old heap to four times what is live.
 * Only flags at the start limit that, so a worker starts over with them, as the same process. One that has a channel to
 * its parent would lose it.
 * @returns {void}
 */
export function limitWorkersHeap() {
  const { argv, execArgv, execPath, env } = process;
  const isLimited = [...execArgv, env.NODE_OPTIONS].some((flags) => flags?.includes(YOUNG_HEAP));
  if (argv[2] !== 'worker' || isLimited || process.channel) return;
  process.execve?.(execPath, [execPath, ...FLAGS, ...execArgv, ...argv.slice(1)], env);
}
