import { officeFormatOf } from '../task/document.ts';
import type { State } from '../task/state.ts';

/** Whether the task makes a document, or follows up a pull request that was opened for one. */
export function isAboutDocument({ kind, followsDocument }: State): boolean {
  return kind === 'document' || followsDocument;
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
