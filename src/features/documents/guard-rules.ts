import { officeFormatOf, type ReadBack } from '../../core/task/document.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/selectors.ts';
import type { State } from '../../core/task/state.ts';
import { about, type Rule, type Subject } from '../../stages/guard/inspect.ts';
import { fence } from '../../stages/guard/route-rules.ts';
import { SAFETY_RULES } from '../../stages/guard/safety-rules.ts';
import { scanChange } from '../../stages/shared/secrets.ts';
import type { Trees } from '../../workspace/trees.ts';
import { changedDocuments, withDocumentText } from './readable-diff.ts';

/** One Office file is written. The only other change allowed takes back the pull request's own earlier document. */
async function oneDocument({ state, trees, changes }: Subject): Promise<string[]> {
  if (changes.length === 0) return state.kind === 'update' ? [] : ['The document is the same as before.'];
  const written = changes.find(({ path, after }) => after && officeFormatOf(path));
  const { entries } = await trees.files(pinsOf(state).base);
  const isTakenBack = (path: string): boolean =>
    written !== undefined && officeFormatOf(path) !== null && !entries.some((entry) => entry.path === path);
  return about(
    changes.filter((change) => change !== written && (change.after || !isTakenBack(change.path))),
    (paths) => `Only the one document may change, and not ${paths}.`,
  );
}

async function secretsInText({ state, trees, startTree, tree }: Subject): Promise<string[]> {
  const { secrets } = await scanChange(trees, ...(await withDocumentText(trees, state, startTree, tree)));
  return secrets.map(
    ({ path, line, kind }) =>
      `Line ${line} of the text of ${path} holds what looks like a secret (${kind}). Remove it.`,
  );
}

export const DOCUMENT_RULES: readonly Rule[] = [...SAFETY_RULES, fence, oneDocument, secretsInText];

/** Opens every Office file that the tree would bring to the base commit, from the very bytes that would be pushed. */
export async function readBack(trees: Trees, state: State, tree: string): Promise<Outcome<ReadBack>> {
  const { base } = pinsOf(state);
  const files: ReadBack['files'] = [];
  for (const { path, before, opened } of await changedDocuments(trees, base, tree)) {
    if ('problem' in opened) return failed({ type: 'patch', summary: `${path} does not open: ${opened.problem}.` });
    files.push({ path, replaces: before !== null, sections: opened.sections, words: opened.words });
  }
  return passed({ files, isAlone: files.length > 0 && files.length === (await trees.changes(base, tree)).length });
}
