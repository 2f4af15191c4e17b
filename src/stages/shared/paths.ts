import picomatch from 'picomatch';
import type { Task } from '../../domain/task.ts';

const PROTECTED = ['.github', '**/CODEOWNERS', '**/AGENTS.md', '**/CLAUDE.md', '.gitmodules'];
const MAX_FENCE_ENTRIES = 200;
const FENCE_LINE = /^[ \t*_-]*scope fence[ \t*_]*:[*_]{0,2}(?![*/])(.*)$|^[ \t*_-]*scope fence[ \t]*:(.*)$/gim;
const DOCUMENTATION = [
  '**/*.{md,mdx,markdown,rst,adoc}',
  '**/{doc,docs}/**/*.{txt,html,png,jpg,jpeg,gif,svg}',
  '**/{README,CHANGELOG,CHANGES,HISTORY,NEWS}{,.txt}',
];

/** Each pattern is a file, a folder or a glob. */
function matcher(patterns: readonly string[], options: { nocase: boolean }): (path: string) => boolean {
  const cleaned = patterns.map((pattern) => pattern.replace(/^\.?\//, '').replace(/\/$/, '') || '**');
  const glob = picomatch(
    cleaned.flatMap((pattern) => [pattern, `${pattern}/**`]),
    { ...options, dot: true, nonegate: true },
  );
  return (path) => glob(path) || cleaned.some((pattern) => path === pattern || path.startsWith(`${pattern}/`));
}

/** Letter case is ignored, since some file systems ignore it too. */
export function protectedMatcher({ settings }: Task): (path: string) => boolean {
  return matcher([...PROTECTED, ...settings.protected_paths], { nocase: true });
}

export const isDocumentation: (path: string) => boolean = matcher(DOCUMENTATION, { nocase: true });

export interface Fence {
  /** For the coder and the guard's messages. */
  readonly description: string;
  admits(path: string): boolean;
}

export function fenceIn(text: string): string[] {
  const lists = [...text.matchAll(FENCE_LINE)].map(([, marked, plain]) => marked ?? plain ?? '');
  // A comma inside a glob's braces does not end the entry.
  const entries = lists.flatMap((list) => list.slice(0, 10_000).split(/,(?![^{}]*\})/));
  return entries
    .map((entry) => entry.replaceAll('`', '').trim())
    .filter(Boolean)
    .slice(0, MAX_FENCE_ENTRIES);
}

/** A path must lie inside both the repository's scope and the fence, so the issue can only narrow. */
export function fenceOf({ settings, brief }: Task): Fence | null {
  const lists = [settings.scope, fenceIn(brief.body)].filter((list) => list.length > 0);
  if (lists.length === 0) return null;
  const matchers = lists.map((list) => matcher(list, { nocase: false }));
  return {
    description: lists.map((list) => list.join(', ')).join('; and within that, '),
    admits: (path: string): boolean => matchers.every((matches) => matches(path)),
  };
}
