import { spawn } from 'node:child_process';

/** @typedef {{ code: number | null, signal: NodeJS.Signals | null }} Ending */

/** @type {NodeJS.Signals[]} */
const RELAYED_SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP', 'SIGQUIT'];

/**
 * Runs a program to its end, by default on this process's terminal, and forwards signals to it meanwhile.
 * @param {string[]} command
 * @param {import('node:child_process').SpawnOptions} [options]
 * @returns {Promise<Ending>}
 */
export async function runProgram([program = '', ...args], options) {
  const child = spawn(program, args, { stdio: 'inherit', ...options });
  /** @type {(signal: NodeJS.Signals) => boolean} */
  const relay = (signal) => child.kill(signal);
  for (const signal of RELAYED_SIGNALS) process.on(signal, relay);
  try {
    return await new Promise((resolve, reject) => {
      child.once('error', reject);
      child.once('exit', (code, signal) => resolve({ code, signal }));
    });
  } finally {
    for (const signal of RELAYED_SIGNALS) process.off(signal, relay);
  }
}

/**
 * Ends this process the way that a child ended, so that the caller cannot tell the two apart.
 * @param {Ending} ending
 * @returns {never}
 */
export function endLike({ code, signal }) {
  if (signal) process.kill(process.pid, signal);
  process.exit(code ?? 1);
}
