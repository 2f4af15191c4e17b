import { z } from 'zod';
import type { Model } from '../../agent/model/types.ts';
import { charBudget, type Section, shared } from '../../agent/sections.ts';
import { type Question, readableTrees, type StageContext } from '../../core/runner/stage.ts';
import { officeFormatOf } from '../../core/task/document.ts';
import type { Finding, Review } from '../../core/task/evidence.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { changeOf, isAboutDocument, lastAttempt, pinsOf } from '../../core/task/state.ts';
import type { Project } from '../../languages/project.ts';
import { spellOutDiff } from '../../lib/text.ts';
import { ask, readingTools } from './ask.ts';
import { commonTools, findingSchema } from './common-tools.ts';
import { describeFinding, request, testAuthorSays } from './sections.ts';

const DIFF_SHARE = 0.4;
/** In a smaller window the diff gets a smaller share, to leave space for instructions, tools and the request. */
const SMALL_WINDOW = { tokens: 16_000, diffShare: 0.25 };
/** Files beyond these limits are listed as unseen, and the check is not green. */
const MAX_PARTS = 8;
const MAX_FILES = 300;
/** A test is judged by itself, and code by what surrounds it. */
const CONTEXT_LINES = { test: 3, other: 7 };
/** One NUL in a comment makes git treat code as binary, and show none of its lines. */
const SHOWN_AS_BINARY = /\nBinary files [^\n]+(?<! \/dev\/null) differ\n$/;
const NO_DIFF = 'No file differs from the base commit.';
const GATE_PROMPT = new URL('gate.md', import.meta.url);

// The array has no maximum, since cutting it could drop the one finding that blocks.
export const gateResultSchema = z.object({
  summary: z.string().max(800).describe('One short sentence'),
  findings: z.array(findingSchema),
});

export type GateResult = z.infer<typeof gateResultSchema>;

/** Shows a model the whole change, in parts if it must, and gathers what it finds. `askFirst` asks about the first part. */
export async function runGate(
  context: StageContext,
  prompts: readonly URL[],
  sections: readonly Section[],
  askFirst?: (question: Question<GateResult>) => Promise<Outcome<GateResult>>,
): Promise<Outcome<Review>> {
  const { task, state, checkouts } = context;
  const change = changeOf(state);
  const project = await checkouts.project(change.tree);
  const { parts, unseen } = await partsOf(context, project);
  await using checkout = await checkouts.bare(change.tree);

  const [summaries, findings]: [string[], Finding[]] = [[], []];
  for (const [i, part] of parts.entries()) {
    const question: Question<GateResult> = {
      prompts,
      sharedPrompts: [GATE_PROMPT],
      sections: [
        ...request(task),
        ...shared([testAuthorSays(state), { tag: 'author_says', text: `${change.title}\n${change.summary}` }]),
        ...sections,
        { tag: 'your_last_findings', text: lastFindings(context) },
        { tag: 'part', text: parts.length > 1 ? `${i + 1} of ${parts.length}. The others are judged apart.` : null },
        // The diff is never cut. If the window turns out to be smaller, the gate errors and its retry uses smaller parts.
        { tag: 'diff', text: part.text || NO_DIFF, share: Number.POSITIVE_INFINITY, isShared: true },
        { tag: 'diff_of_new_test_files', text: part.newTests, share: Number.POSITIVE_INFINITY },
      ],
      tools: readingTools(context, checkout),
      common: commonTools(context, project),
      toolScope: { sandbox: checkout.sandbox },
      result: gateResultSchema,
      maxTurns: 20,
    };
    const outcome = await (i === 0 && askFirst ? askFirst(question) : ask(context, question));
    if (outcome.status !== 'passed') return outcome;
    summaries.push(outcome.output.summary);
    findings.push(
      ...outcome.output.findings.map((found) => ({ ...found, path: found.path?.replace(/^\.\//, '') || null })),
    );
  }
  return passed({ summary: summaries.join('\n\n'), findings, unseen });
}

async function partsOf(context: StageContext, project: Project): Promise<{ parts: DiffPart[]; unseen: string[] }> {
  const {
    state,
    mirror: { trees },
  } = context;
  const [base, tree] = await readableTrees(context, pinsOf(state).base, changeOf(state).tree);
  const changes = await trees.changes(base, tree);
  const paths = changes.map(({ path }) => path);
  const mustBeSeen = (path: string): boolean =>
    project.isSource(path) || project.isRunnableTest(path) || (isAboutDocument(state) && officeFormatOf(path) !== null);
  const diffs: { path: string; text: string }[] = [];
  for (const path of paths.slice(0, MAX_FILES)) {
    const around = project.isTest(path) ? CONTEXT_LINES.test : CONTEXT_LINES.other;
    diffs.push({ path, text: numberLines(spellOutDiff(await trees.diff(base, tree, [path], around))) });
  }
  const parts = packDiffs(diffs, partSize(context.model, diffs));
  const unseen = new Set([
    ...diffs.filter(({ path, text }) => mustBeSeen(path) && SHOWN_AS_BINARY.test(text)).map(({ path }) => path),
    ...parts.slice(MAX_PARTS).flatMap((part) => part.paths),
    ...paths.slice(MAX_FILES),
  ]);
  if (parts.length > 1) return { parts: parts.slice(0, MAX_PARTS), unseen: [...unseen] };

  // The tester may add test files. With those set apart, the gates after it are shown the same `<diff>` as it was.
  const newTests = new Set(changes.flatMap(({ path, before }) => (!before && project.isTest(path) ? path : [])));
  const textOf = (areNewTests: boolean): string =>
    diffs.flatMap(({ path, text }) => (newTests.has(path) === areNewTests ? text : [])).join('');
  const part = textOf(false) ? { text: textOf(false), newTests: textOf(true) } : { text: textOf(true) };
  return { parts: [{ ...part, paths }], unseen: [...unseen] };
}

/** The size in characters. It is smaller for text whose characters take several bytes each. */
function partSize(model: Model, diffs: readonly { readonly text: string }[]): number {
  const share = model.contextWindow() < SMALL_WINDOW.tokens ? SMALL_WINDOW.diffShare : DIFF_SHARE;
  const allText = diffs.map(({ text }) => text).join('');
  return Math.floor(charBudget(model, share) * (allText.length / Buffer.byteLength(allText) || 1));
}

/** Reminds a gate of its earlier findings, so that it checks those and does not keep raising new ones. */
function lastFindings({ state, stage }: StageContext): string {
  const { cause, ruling } = lastAttempt(state) ?? {};
  const ownObjections =
    cause?.type === 'objections'
      ? cause.objections.filter(({ check, finding }) => check === stage && !finding.basis)
      : [];
  const rulingLines =
    ownObjections.length > 0 && ruling ? [`The arbiter ruled: ${[ruling.reason, ...ruling.conditions].join(' ')}`] : [];
  return [...ownObjections.map(({ finding }) => describeFinding(finding)), ...rulingLines].join('\n\n');
}

interface DiffPart {
  readonly text: string;
  readonly newTests?: string;
  readonly paths: readonly string[];
}

/** Packs the diffs of files into parts of at most `size` characters. A larger file is cut between lines. */
export function packDiffs(
  diffs: readonly { readonly path: string; readonly text: string }[],
  size: number,
): DiffPart[] {
  const parts: { text: string; paths: string[] }[] = [];
  for (const { path, text } of diffs) {
    for (const piece of pieces(text, size, `(${path} goes on)\n`)) {
      const last = parts.at(-1);
      if (last && last.text.length + piece.length <= size) {
        last.text += piece;
        last.paths.push(path);
      } else {
        parts.push({ text: piece, paths: [path] });
      }
    }
  }
  return parts;
}

function* pieces(text: string, size: number, heading: string): Iterable<string> {
  const continuation = heading.length < size / 2 ? heading : '';
  for (let start = 0; start < text.length; ) {
    const prefix = start === 0 ? '' : continuation;
    const limit = start + size - prefix.length;
    const lineEnd = text.lastIndexOf('\n', limit - 1) + 1;
    // Only a line that is longer than a part is cut within, and never inside a surrogate pair.
    const hardEnd = (text.codePointAt(limit - 1) ?? 0) > 0xffff ? limit - 1 : limit;
    const end = limit >= text.length ? text.length : lineEnd > start ? lineEnd : hardEnd;
    yield prefix + text.slice(start, end);
    start = end;
  }
}

/**
 * Prefixes each line with its number in the changed file, since a finding needs one and models count badly. It does not
 * use `parse-diff`, which drops the header lines that it does not know, such as those for renames and binary files.
 */
export function numberLines(diff: string): string {
  let line = 0;
  const numbered = diff.split('\n').map((text) => {
    const start = /^@@ -[\d,]+ \+(\d+)/.exec(text)?.[1];
    if (start || text.startsWith('diff ')) line = Number(start ?? 0);
    return line > 0 && /^[ +]/.test(text) ? `${line++} ${text}` : text;
  });
  return numbered.join('\n');
}
