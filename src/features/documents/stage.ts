import { posix } from 'node:path';
import { z } from 'zod';
import { charBudget } from '../../agent/sections.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import { officeFormatOf } from '../../core/task/document.ts';
import { defineNote } from '../../core/task/notes.ts';
import { type DocumentResult, failed, type Outcome, passed } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/state.ts';
import { findViolations } from '../../stages/guard/rules.ts';
import { ask, readingTools, repliesSchema, toReplies } from '../../stages/shared/ask.ts';
import { fenceOf } from '../../stages/shared/paths.ts';
import { earlierAttempts, lastFailure, request, requestText } from '../../stages/shared/sections.ts';
import { DOCUMENT_RULES } from './feature.ts';
import { type Opened, openDocument, renderOutline } from './office/office.ts';
import { outlineSchema } from './office/outline.ts';

const MAX_REFUSALS = 2;
const MAX_PROBLEMS_SHOWN = 10;
const MAX_LISTED_FILES = 200;
const DOCUMENT_SHARE = 0.3;
const MAX_DOCUMENTS_SHOWN = 5;
const MAX_PATH_BYTES = 200;
/** Characters that Windows forbids in a path, and invisible ones. */
const INVALID_CHARACTER = /[\p{C}\p{Zl}\p{Zp}<>:"|?*\\]/u;
const RESERVED_NAME = /^(\.git|git~1|(con|prn|aux|nul|com\d|lpt\d)(\..*)?|)$|^ |[ .]$/i;

const submissionSchema = z.object({
  status: z.enum(['done', 'blocked']).default('done'),
  title: z.string().max(100).default('').describe("The commit's subject, in the imperative"),
  summary: z.string().max(1500).describe('For the pull request: what the document holds, and from which sources'),
  path: z.string().default(''),
  outline: outlineSchema.default({ title: '', subtitle: '', sections: [] }),
  replies: repliesSchema,
});
type Submission = z.infer<typeof submissionSchema>;

/** The path and outline of the last document that was rendered, as JSON. */
const lastOutline = defineNote('outline', z.string());

/** The result of rendering an outline. `tree` is null if it could not be rendered. */
interface Build {
  readonly tree: string | null;
  readonly problems: readonly string[];
}

/** The model writes only an outline. Code renders it and puts the file into the tree, with no checkout between. */
export const document = defineStage({ name: 'document', run });

async function run(context: StageContext): Promise<Outcome<DocumentResult>> {
  const { task, state, mirror, checkouts, model } = context;
  const { startTree } = pinsOf(state);
  const existing = await existingDocuments(context);
  const shown = existing.map(describeExisting).join('\n');
  // Stop if the pull request's document does not fit the prompt: it is rewritten in full, so unseen text would be lost.
  const space = charBudget(model, DOCUMENT_SHARE);
  const fitsInPrompt = shown.length <= space;
  if (!fitsInPrompt && existing.some(({ role }) => role === 'own')) return passed(tooLong(shown.length, space));

  const paths = (await mirror.trees.files(startTree)).entries.map(({ path }) => path);
  await using checkout = await checkouts.bare(startTree);
  const builds: Build[] = [];
  const outcome = await ask(context, {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [
      ...lastFailure(state),
      ...request(task),
      { tag: 'failing_ci_log', text: task.brief.ciLog },
      { tag: 'scope_fence', text: fenceOf(task)?.description },
      { tag: 'files', text: shallowestFirst(paths), share: 0.04 },
      { tag: 'present_documents', text: shown, share: fitsInPrompt ? Number.POSITIVE_INFINITY : DOCUMENT_SHARE },
      { tag: 'changed_by_someone_else_meanwhile', text: state.conflicts.join('\n') },
      { tag: 'your_last_outline', text: lastOutline.read(state), share: DOCUMENT_SHARE },
      ...context.findings(),
      earlierAttempts(task),
    ],
    tools: readingTools(context, checkout),
    result: submissionSchema,
    maxTurns: 40,
    review: async (submitted: Submission): Promise<string | null> => {
      if (submitted.status === 'blocked') return null;
      const built = await build(context, submitted, paths, fitsInPrompt ? existing : []);
      const isRefused = builds.push(built) <= MAX_REFUSALS && built.problems.length > 0;
      const listed = built.problems.slice(0, MAX_PROBLEMS_SHOWN).join('\n- ');
      return isRefused ? `Not accepted. Fix this, then submit the whole outline again:\n- ${listed}` : null;
    },
  });
  if (outcome.status !== 'passed') return outcome;
  const { status, path, outline } = outcome.output;
  const built = builds.at(-1);
  if (status === 'done' && built?.tree)
    await context.saveNotes(() => lastOutline.write(JSON.stringify({ path, outline })));
  return conclude(outcome.output, built);
}

function tooLong(length: number, space: number): DocumentResult {
  const reason = `The document's text has ${length} characters, and the model can be shown ${space}. Rewriting it would lose the rest. Change it by hand, or choose a model with a larger window.`;
  return { status: 'blocked', reason };
}

function shallowestFirst(paths: readonly string[]): string {
  const depth = (path: string): number => path.split('/').length;
  const listed = paths.toSorted((a, b) => depth(a) - depth(b)).slice(0, MAX_LISTED_FILES);
  return [...listed, ...(paths.length > listed.length ? [`and ${paths.length - listed.length} more`] : [])].join('\n');
}

/** Every attempt builds on the tree that the task started from, so a change of path leaves no file behind. */
async function build(
  context: StageContext,
  submitted: Submission,
  paths: readonly string[],
  existing: readonly ExistingDocument[],
): Promise<Build> {
  const { trees } = context.mirror;
  const path = normalisePath(submitted.path);
  const format = officeFormatOf(path);
  const problem = pathProblem(path, paths) ?? replacementProblem(path, paths, existing);
  if (problem || !format) return { tree: null, problems: problem ? [problem] : [] };
  const rendered = await renderOutline(format, submitted.outline);
  if ('problems' in rendered) return { tree: null, problems: rendered.problems };

  const own = existing.filter(({ role, isNew }) => role === 'own' && isNew);
  const renamed = own.length === 1 && !paths.includes(path) ? own : [];
  const tree = await trees.graft(pinsOf(context.state).startTree, [
    ...renamed.map((old) => ({ path: old.path, after: null })),
    { path, after: { mode: '100644', blob: await trees.store(rendered.bytes) } },
  ]);
  return { tree, problems: await findViolations(context, { tree, declaredTests: [] }, DOCUMENT_RULES) };
}

/** A file is replaced only if it was asked about, and the writer saw it. The pull request's own file may be replaced even if it does not open. */
function replacementProblem(
  path: string,
  paths: readonly string[],
  existing: readonly ExistingDocument[],
): string | null {
  const isKnown = existing.some((each) => each.path === path && (each.role === 'own' || 'text' in each.opened));
  return paths.includes(path) && !isKnown
    ? `${path} exists, and you have not seen all of it. Choose another path.`
    : null;
}

function conclude({ status, title, summary, replies }: Submission, built?: Build): Outcome<DocumentResult> {
  if (status === 'blocked') return passed({ status, reason: summary });
  const [problem = 'The outline could not be rendered.', ...others] =
    built?.problems.slice(0, MAX_PROBLEMS_SHOWN) ?? [];
  if (!built?.tree) return failed({ type: 'patch', summary: problem, detail: others.join('\n') });
  const change = { tree: built.tree, title, summary, declaredTests: [], replies: toReplies(replies) };
  return passed({ status, change });
}

/** An Office file that is there already. No tool can read one, so the writer is shown its text. */
interface ExistingDocument {
  readonly path: string;
  /** `own`: the pull request brings it. `named`: the request names it. `base`: the other side of a conflict. */
  readonly role: 'own' | 'named' | 'base';
  /** Whether the base commit lacks it. */
  readonly isNew: boolean;
  readonly opened: Opened;
}

/** Lists the pull request's own documents first. */
async function existingDocuments({ task, state, mirror: { trees } }: StageContext): Promise<ExistingDocument[]> {
  const { base, startTree } = pinsOf(state);
  const [files, baseFiles] = [await trees.files(startTree), await trees.files(base)];
  const changed = (await trees.changes(base, startTree)).map(({ path }) => path);
  const asked = requestText(task)
    .map(({ text }) => text?.toLowerCase())
    .join('\n');
  const paths = files.entries.flatMap(({ path, isLinked }) => (isLinked ? [] : path)).filter(officeFormatOf);
  const own = paths.filter((path) => changed.includes(path) || state.conflicts.includes(path));
  const named = paths.filter((path) => !own.includes(path) && asked.includes(posix.basename(path).toLowerCase()));
  const wanted = [
    ...own.map((path) => ({ path, role: 'own' as const })),
    ...(state.kind === 'update' ? state.conflicts : []).map((path) => ({ path, role: 'base' as const })),
    ...named.map((path) => ({ path, role: 'named' as const })),
  ];

  const existing: ExistingDocument[] = [];
  for (const { path, role } of wanted.slice(0, MAX_DOCUMENTS_SHOWN)) {
    const [format, bytes] = [officeFormatOf(path), await (role === 'base' ? baseFiles : files).read(path)];
    const isNew = !baseFiles.entries.some((entry) => entry.path === path);
    if (format && bytes) existing.push({ path, role, isNew, opened: await openDocument(format, bytes) });
  }
  return existing;
}

function describeExisting({ path, role, opened }: ExistingDocument): string {
  const label = { own: 'as it now stands', named: 'which the request names', base: 'as the base branch has it' }[role];
  return `${path}, ${label}:\n${'text' in opened ? opened.text : `(Not shown: ${opened.problem}.)`}`;
}

export function normalisePath(rawPath: string): string {
  return rawPath.trim().replace(/^\.\//, '');
}

/** Why a document cannot have this path in a tree that holds the `taken` ones, or null. */
export function pathProblem(path: string, taken: readonly string[]): string | null {
  if (!officeFormatOf(path) || /(^|\/)\.\w+$/.test(path)) return 'The path must be a name and .docx, .xlsx or .pptx.';
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) return `The path is longer than ${MAX_PATH_BYTES} bytes.`;
  if (INVALID_CHARACTER.test(path)) return 'The path cannot hold < > : " | ? * \\ or invisible characters.';
  if (path.split('/').some((name) => RESERVED_NAME.test(name))) {
    return "The path must lead from the repository's root through plain names: no leading slash, `..`, `.git` or device name.";
  }
  const lower = path.toLowerCase();
  const clash = taken.find((other) => {
    const name = other.toLowerCase();
    return other !== path && (name === lower || name.startsWith(`${lower}/`) || lower.startsWith(`${name}/`));
  });
  return clash ? `The path clashes with ${clash}.` : null;
}
