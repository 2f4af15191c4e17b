import type { StageContext } from '../../core/runner/stage.ts';
import type { Errored } from '../../core/task/outcome.ts';
import type { Kind } from '../../core/task/routes.ts';
import { pinsOf } from '../../core/task/state.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { mapSource, parseMarkdown, sourceOf } from '../../lib/markdown.ts';

const GENERAL_FILES = ['AGENTS.md', 'CLAUDE.md', '.github/copilot-instructions.md'];
const BY_KIND_FILE = '.github/agent/rules.md';
const MAX_FILE_BYTES = 256 * 1024;

/** The repository's rules for this stage. They are read from the default branch, which only writers can change. */
export async function readRules({
  mirror,
  state,
  stage,
}: Pick<StageContext, 'mirror' | 'state' | 'stage'>): Promise<string> {
  const files = await mirror.trees.files(pinsOf(state).trusted);
  const forStage = await readStageRules(files, stage);
  if (stage === 'reviewer' && state.policy.reviewMode === 'custom') return forStage;
  // The general files say how to work on the code, and triage does no such work.
  const general = await Promise.all((stage === 'triage' ? [] : GENERAL_FILES).map((path) => readText(files, path)));
  const byKind = sectionsFor(await readText(files, BY_KIND_FILE), state.kind);
  return [general.find(Boolean), byKind, forStage].filter(Boolean).join('\n\n');
}

function readStageRules(files: TreeFiles, stage: string): Promise<string> {
  return readText(files, `.github/agent/${stage}.md`);
}

async function readText(files: TreeFiles, path: string): Promise<string> {
  const file = files.entries.find(
    (entry) => entry.path.length === path.length && entry.path.toLowerCase() === path.toLowerCase(),
  );
  const bytes = file && (await files.read(file.path));
  return new TextDecoder().decode(bytes?.subarray(0, MAX_FILE_BYTES)).replaceAll(/\r\n?/g, '\n').trim();
}

/** Returns the text before any heading, and the text under the `##` headings that name `all` or the kind. */
export function sectionsFor(text: string, kind: Kind | null): string {
  const markdown = parseMarkdown(text);
  const headings = markdown.tree.children.filter(
    (node) => node.type === 'heading' && node.depth === 2 && sourceOf(markdown, node).startsWith('##'),
  );
  let applies = true;
  const enter = (heading: (typeof headings)[number]): string => {
    const words = sourceOf(markdown, heading)
      .toLowerCase()
      .split(/[^a-z]+/);
    applies = words.some((word) => word === 'all' || word === kind);
    return '';
  };
  return mapSource(markdown, headings, enter, (section) => (applies ? section.replace(/^\n/, '') : ''))
    .join('')
    .trim();
}

/** Returns an error if a `custom` review has no rules file, since such a review would pass anything. */
export async function missingReviewRules({ state, mirror }: StageContext, trusted: string): Promise<Errored | null> {
  if (state.policy.reviewMode !== 'custom' || (await readStageRules(await mirror.trees.files(trusted), 'reviewer')))
    return null;
  const reason = '`review_mode` is `custom`, but the default branch has no `.github/agent/reviewer.md`.';
  return { status: 'errored', reason, retry: 'never' };
}
