import type { State } from '../../core/task/state.ts';
import type { McpIncident } from './types.ts';

const MAX_INCIDENTS = 100;

/** Keeps the first incident of each kind for each server and stage. It has no bearing on the task's course. */
export function noteMcp(state: State, incident: McpIncident): State {
  const { mcp = [] } = state.notes;
  if (mcp.length >= MAX_INCIDENTS || mcp.some((known) => kindOf(known) === kindOf(incident))) return state;
  return { ...state, notes: { ...state.notes, mcp: [...mcp, incident] } };
}

function kindOf({ server, stage, trouble }: McpIncident): string {
  return [server, stage, trouble.type === 'withheld' ? trouble.why : trouble.type].join();
}
