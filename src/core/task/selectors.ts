import type { Change, Pins } from './change.ts';
import { officeFormatOf } from './document.ts';
import type { RouteSpec } from './routes.ts';
import { routeOf } from './routes.ts';
import type { Attempt, State } from './state.ts';

export function pinsOf({ pins }: Pick<State, 'pins'>): Pins {
  if (!pins) throw new Error('A stage ran before the commits were pinned.');
  return pins;
}

export function changeOf({ candidate }: State): Change {
  if (!candidate) throw new Error('A stage ran before there was a change.');
  return candidate.change;
}

/** The tree that the present attempt starts from. */
export function startingTree(state: State): string {
  return state.attemptBaseTree ?? pinsOf(state).startTree;
}

/** The last attempt's change, if the present attempt builds on it. */
export function keptChange(state: State): Change | null {
  const change = lastAttempt(state)?.candidate?.change;
  return change?.tree === state.attemptBaseTree ? change : null;
}

export function lastAttempt(state: State): Attempt | undefined {
  return state.attempts.at(-1);
}

/** The evidence that the task's change needs. A follow-up needs what the pull request's first task needed. */
export function requiredEvidence({ kind, parentKind }: State): RouteSpec['evidence'] {
  return routeOf(parentKind ?? kind).evidence;
}

/** Whether the task makes a document, or follows up a pull request that was opened for one. */
export function isAboutDocument({ kind, parentKind }: State): boolean {
  return kind === 'document' || parentKind === 'document';
}

/** The stage that makes the change. A conflict in anything but one Office file takes the coder. */
export function authorOf(state: State): 'code' | 'document' {
  const mayRender = state.conflicts.length <= 1 && state.conflicts.every(officeFormatOf);
  return isAboutDocument(state) && mayRender ? 'document' : 'code';
}

/** People can push code to a document's pull request. The guard sees that, and then the tests run after all. */
export function needsTests(state: State): boolean {
  return !isAboutDocument(state) || state.candidate?.readBack?.isAlone === false;
}
