const YOUNG_HEAP = '--max-semi-space-size';
const FLAGS = [`${YOUNG_HEAP}=16`, '--heap-growing-percent=50'];

/**
 * On a large machine V8 lets a busy process's young heap grow to 128 MB, and its old heap to four times what is live.
 * Only flags at the start limit that, so a worker, or a server with workers of its own, re-executes itself with them.
 * That is skipped if it has an IPC channel to its parent, which it would lose.
 * @returns {void}
 */
export function limitWorkersHeap() {
  const { argv, execArgv, execPath, env } = process;
  const isLimited = [...execArgv, env.NODE_OPTIONS].some((flags) => flags?.includes(YOUNG_HEAP));
  const hasWorkers = argv[2] === 'worker' || (argv[2] === 'serve' && !argv.includes('--no-worker'));
  if (!hasWorkers || isLimited || process.channel) return;
  process.execve?.(execPath, [execPath, ...FLAGS, ...execArgv, ...argv.slice(1)], env);
}
