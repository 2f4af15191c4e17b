import type { Settings } from '../../../core/task/settings.ts';
import { REPLIES, settingsFaults } from '../../../messages/replies.ts';
import type { CommandLine } from './command-line.ts';
import type { Issue } from './payloads.ts';
import type { EventContext } from './visit.ts';

/** A command from a writer. */
export interface Call extends CommandLine {
  readonly visit: EventContext;
  /** Names the comment that holds it. */
  readonly key: string;
  readonly at: string;
  readonly issue: Issue;
  readonly isOnPull: boolean;
}

/** Gives the reply of `act`, or else one that says why the settings do not let the writer do it. */
export async function ifPermitted(
  { visit }: Call,
  act: (settings: Settings) => Promise<string | null>,
): Promise<string | null> {
  const permission = await visit.permission();
  if (permission.status === 'granted') return act(permission.settings);
  return permission.status === 'faulty' ? settingsFaults(permission.faults) : REPLIES.notPermitted;
}
