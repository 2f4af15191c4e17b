import type { Feature, StageContext } from '../../core/runner/stage.ts';
import { officeFormatOf, type ReadBack } from '../../core/task/document.ts';
import { failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { gateSchema } from '../../core/task/routes.ts';
import { authorOf, changeOf, isAboutDocument, pinsOf, type State } from '../../core/task/state.ts';
import { type Rule, type RuleInput, SAFETY_RULES, violationFor, withinFence } from '../../stages/guard/rules.ts';
import { ALL_RULES, enforce } from '../../stages/guard/stage.ts';
import { scanChange } from '../../stages/shared/secrets.ts';
import type { FileChange, TreeEntry, Trees } from '../../workspace/trees.ts';
import { type Opened, openDocument } from './office/office.ts';

const GATE_PROMPT = new URL('gate.md', import.meta.url);

/** Lets the guard, the gates and a person who approves a push read the text of an Office file. */
export const documents: Feature = {
  wrapStages: { guard: (context, run) => (isAboutDocument(context.state) ? guardDocument(context) : run()) },
  wrapAsk: ({ state, stage }, question, ask) => {
    const judgesDocument = isAboutDocument(state) && gateSchema.safeParse(stage).success;
    return ask(judgesDocument ? { ...question, prompts: [...question.prompts, GATE_PROMPT] } : question);
  },
  readableTrees: withDocumentText,
};

async function guardDocument(context: StageContext): Promise<Outcome<ReadBack | null>> {
  const { state, mirror } = context;
  // A review pushes nothing, so it skips the rules and only checks that its documents open.
  const rules = state.kind === 'review' ? [] : authorOf(state) === 'document' ? DOCUMENT_RULES : ALL_RULES;
  const outcome = await enforce(context, rules);
  return outcome.status === 'passed' ? readBack(mirror.trees, state, changeOf(state).tree) : outcome;
}

/** One Office file is written. The only other change allowed is removing the pull request's own earlier document. */
async function oneDocument({ state, trees, changes }: RuleInput): Promise<string[]> {
  if (changes.length === 0) return state.kind === 'update' ? [] : ['The document is the same as before.'];
  const written = changes.find(({ path, after }) => after && officeFormatOf(path));
  const { entries } = await trees.files(pinsOf(state).base);
  const isOwnDocument = (path: string): boolean =>
    written !== undefined && officeFormatOf(path) !== null && !entries.some((entry) => entry.path === path);
  return violationFor(
    changes.filter((change) => change !== written && (change.after || !isOwnDocument(change.path))),
    (paths) => `Only the one document may change, and not ${paths}.`,
  );
}

async function secretsInText({ state, trees, startTree, tree }: RuleInput): Promise<string[]> {
  const { secrets } = await scanChange(trees, ...(await withDocumentText(trees, state, startTree, tree)));
  return secrets.map(
    ({ path, line, kind }) =>
      `Line ${line} of the text of ${path} holds what looks like a secret (${kind}). Remove it.`,
  );
}

export const DOCUMENT_RULES: readonly Rule[] = [...SAFETY_RULES, withinFence, oneDocument, secretsInText];

/** Opens every Office file that the tree would bring to the base commit, from the exact bytes that would be pushed. */
export async function readBack(trees: Trees, state: State, tree: string): Promise<Outcome<ReadBack>> {
  const { base } = pinsOf(state);
  const files: ReadBack['files'] = [];
  for (const { path, before, opened } of await changedDocuments(trees, base, tree)) {
    if ('problem' in opened) return failed({ type: 'patch', summary: `${path} does not open: ${opened.problem}.` });
    files.push({ path, replaces: before !== null, sections: opened.sections, words: opened.words });
  }
  return passed({ files, isAlone: files.length > 0 && files.length === (await trees.changes(base, tree)).length });
}

type Graft = Pick<FileChange, 'path' | 'after'>;

interface ChangedDocument extends FileChange {
  readonly opened: Opened;
}

/** Opens the Office files that `to` adds or alters. */
async function changedDocuments(trees: Trees, from: string, to: string): Promise<ChangedDocument[]> {
  const documents: ChangedDocument[] = [];
  for (const change of await trees.changes(from, to)) {
    const opened = await open(trees, change.path, change.after);
    if (opened) documents.push({ ...change, opened });
  }
  return documents;
}

async function open(trees: Trees, path: string, entry: TreeEntry | null): Promise<Opened | null> {
  const format = officeFormatOf(path);
  return format && entry && openDocument(format, await trees.content(entry));
}

/**
 * Two trees to compare in place of the given ones. In a task about a document, each Office file that differs is
 * replaced by its text, so that whatever reads a diff reads the document. A new version that does not open stays binary.
 */
async function withDocumentText(trees: Trees, state: State, from: string, to: string): Promise<[string, string]> {
  if (!isAboutDocument(state)) return [from, to];
  const entry = async (path: string, text: string): Promise<Graft> => ({
    path,
    after: { mode: '100644', blob: await trees.store(Buffer.from(text)) },
  });
  const [oldTexts, newTexts]: [Graft[], Graft[]] = [[], []];
  for (const { path, before, opened } of await changedDocuments(trees, from, to)) {
    if ('problem' in opened) continue;
    newTexts.push(await entry(path, opened.text));
    const old = await open(trees, path, before);
    if (old) oldTexts.push(await entry(path, 'text' in old ? old.text : `(Not shown: ${old.problem}.)\n`));
  }
  return [await trees.graft(from, oldTexts), await trees.graft(to, newTexts)];
}
