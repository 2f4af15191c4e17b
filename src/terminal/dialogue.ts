import { createInterface } from 'node:readline/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Task } from '../domain/task.ts';
import type { Event } from '../pipeline/apply.ts';
import { awaitsApproval } from '../pipeline/commands.ts';

const QUIT = ['q', 'quit'];

/** What lets a waiting task go on: the time passing, or the user's answer. Null leaves it waiting. */
export async function nextEvent({ state }: Task, isInteractive: boolean, signal: AbortSignal): Promise<Event | null> {
  if (state.stop?.cause === 'time') {
    return sleep<Event>(Date.parse(state.stop.until) - Date.now(), { type: 'wake' }, { signal }).catch(() => null);
  }
  const answer = state.status === 'waiting' && isInteractive ? await prompt(signal) : null;
  if (answer === null || QUIT.includes(answer.toLowerCase())) return null;
  if (awaitsApproval(state) && /^y(es)?$/i.test(answer)) return { type: 'approve' };
  return awaitsApproval(state) && /^no?$/i.test(answer)
    ? null
    : { type: 'retry', guidance: answer || null, policy: state.policy };
}

/** Null when the input ends or the user interrupts. */
async function prompt(signal: AbortSignal): Promise<string | null> {
  using terminal = createInterface({ input: process.stdin, output: process.stderr });
  const closed = new Promise<null>((resolve) => terminal.once('close', () => resolve(null)));
  const answered = terminal.question(`\n(${QUIT[0]} to quit) > `, { signal }).catch(() => null);
  return (await Promise.race([answered, closed]))?.trim() ?? null;
}
