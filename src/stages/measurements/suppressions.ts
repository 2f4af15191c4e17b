// Comments, attributes and types that make a checker skip code.
import type { Hunk, Trees } from '../../workspace/trees.ts';
import { isDocumentation } from '../shared/paths.ts';

const IN_ANY_FILE = new RegExp(
  [
    /\b(?:eslint|oxlint|stylelint|markdownlint|tslint|cspell|rubocop|shellcheck)[ :-] ?disable/,
    /\b(?:biome|prettier|dprint|deno-lint|deno-fmt|svelte)-ignore|\bjshint (?:ignore|-W)|\/\* ?(?:eslint|globals?) /,
    /@ts-(?:ignore|expect-error|nocheck)|\$FlowFixMe|@noflow/,
    /# ?(?:(?:ruff|flake8): ?)?(?:noqa|nosec)\b|# ?(?:type|pyright|ty|pyrefly): ?ignore|# ?(?:pylint|mypy|pyright): /,
    /# ?(?:fmt|isort|yapf): ?(?:off|skip|disable)|@(?:typing\.)?no_type_check/,
    /\/\/ ?nolint|\/\/ ?lint:(?:file-)?ignore|\/\/ ?revive:disable|\/\/ ?(?:go:|\+)build ignore/,
    /#!?\[(?:cfg_attr\([^\n]{0,200})?(?:allow|expect)\(|rustfmt::skip/,
    /@Suppress(?:Warnings|FBWarnings)?\b|\bNO(?:PMD|SONAR)\b|CHECKSTYLE[:.]OFF|spotless:off|@formatter:off/,
    /# ?pragma (?:\w{1,9} diagnostic ignored|warning ?\(disable)|clang-format off|cppcheck-suppress/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'gi',
);
const TYPESCRIPT_FILE = /\.(?:[cm]?ts|tsx|vue|svelte)$/;
const ANY_TYPE = /\bas any\b|\bas unknown as\b|(?<=[:<,|=>] ?)any\b(?= ?(?:[[\]),;=>|{}]|$))/gm;

export function suppressionsIn(path: string, text: string): string[] {
  return [...(text.match(IN_ANY_FILE) ?? []), ...((TYPESCRIPT_FILE.test(path) && text.match(ANY_TYPE)) || [])];
}

/** A suppression may stay on a line that is edited or moved. Removing one pays for no other. */
export function addedSuppressions(path: string, oldText: string, newText: string, hunks: readonly Hunk[]): string[] {
  const [oldLines, newLines] = [oldText.split('\n'), newText.split('\n')];
  const linesIn = (lines: string[], { start, count }: Hunk['after']): string[] =>
    lines.slice(start, start + count).map((line) => line.trim());
  const removed = new Set(hunks.flatMap(({ before }) => linesIn(oldLines, before)));
  return hunks.flatMap(({ before, after }) => {
    const written = linesIn(newLines, after).filter((line) => !removed.has(line));
    const found = suppressionsIn(path, written.join('\n'));
    return found.length > suppressionsIn(path, linesIn(oldLines, before).join('\n')).length ? found : [];
  });
}

/** The files to which the edits from one tree to another add suppressions, each followed by what it adds. */
export async function newSuppressions(
  trees: Trees,
  from: string,
  to: string,
  isChecked: (path: string) => boolean,
): Promise<{ path: string }[]> {
  const found = [];
  for (const { path, before, after } of await trees.changes(from, to)) {
    const newText = isChecked(path) && !isDocumentation(path) ? String(await trees.content(after)) : '';
    if (suppressionsIn(path, newText).length === 0) continue;
    const oldText = String(await trees.content(before));
    const added = addedSuppressions(path, oldText, newText, await trees.hunks(from, to, path));
    if (added.length > 0) found.push({ path: `${path} (${[...new Set(added)].join(', ')})` });
  }
  return found;
}
