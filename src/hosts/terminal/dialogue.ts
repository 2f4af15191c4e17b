import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Event } from '../../core/pipeline/apply.ts';
import { awaitsApproval } from '../../core/pipeline/commands.ts';
import type { Task } from '../../core/task/task.ts';

const QUIT = ['q', 'quit'];
const INTERRUPTED = Symbol('interrupted');

export const STOP: Event = { type: 'cancel', cancellation: { cause: 'stopped' } };

/** The command keeps the commit and the settings that it began with, so no answer can mend its environment. */
export function canAnswer({ state }: Task): boolean {
  const isTerminal = Boolean(process.stdin.isTTY && process.stderr.isTTY);
  return isTerminal && state.status === 'waiting' && state.stop?.cause !== 'environment';
}

/** What lets a waiting task go on: the time passing, or the user's answer. Null leaves it waiting. */
export async function nextEvent(task: Task, signal: AbortSignal): Promise<Event | null> {
  const { state } = task;
  if (state.stop?.cause === 'time') {
    const delay = Math.max(0, Date.parse(state.stop.until) - Date.now());
    return sleep<Event>(delay, { type: 'wake' }, { signal }).catch(() => STOP);
  }
  const answer = canAnswer(task) ? await prompt(signal) : null;
  if (answer === INTERRUPTED) return STOP;
  if (answer === null || QUIT.includes(answer.toLowerCase())) return null;
  if (awaitsApproval(state) && /^y(es)?$/i.test(answer)) return { type: 'approve' };
  return awaitsApproval(state) && /^no?$/i.test(answer)
    ? null
    : { type: 'retry', guidance: answer || null, policy: state.policy };
}

/** Null when the input ends. */
async function prompt(signal: AbortSignal): Promise<string | typeof INTERRUPTED | null> {
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  return await new Promise((resolve) => {
    // While a line is being read, Ctrl-C is a key and raises no signal.
    terminal.once('SIGINT', () => resolve(INTERRUPTED)).once('close', () => resolve(null));
    terminal.question(`\n(${QUIT[0]} to quit) > `, { signal }).then(
      (answer) => resolve(answer.trim()),
      () => resolve(signal.aborted ? INTERRUPTED : null),
    );
  });
}
