import picomatch from 'picomatch';
import type { Task } from '../../core/task/task.ts';

const PROTECTED_PATHS = ['.github', '**/CODEOWNERS', '**/AGENTS.md', '**/CLAUDE.md', '.gitmodules'];
const MAX_FENCE_ENTRIES = 200;
const MAX_FENCE_LINE_CHARS = 10_000;
/** Limits for one entry of an issue's scope fence. An entry beyond them is matched literally. */
const MAX_WILDCARDS = 4;
const MAX_CHOICES = 8;
const FENCE_LINE = /^[ \t#*_-]*scope fence[ \t*_]*:[*_]{0,2}(?![*/])(.*)$|^[ \t#*_-]*scope fence[ \t]*:(.*)$/gim;
/** A comma inside a glob's braces does not end the entry. */
const FENCE_ENTRY = /(?:\{[^{}]*\}|[^,])+/g;
const DOCUMENTATION_GLOBS = [
  '**/*.{md,mdx,markdown,rst,adoc}',
  '**/{doc,docs}/**/*.{txt,html,png,jpg,jpeg,gif,svg}',
  '**/{README,CHANGELOG,CHANGES,HISTORY,NEWS}{,.txt}',
];

/** Whether a glob is simple enough to compile. A hostile one yields a regular expression that runs for hours. */
function isSafeGlob(glob: string): boolean {
  const [stars, choices] = [glob.match(/\*+/g) ?? [], glob.match(/,/g) ?? []];
  return stars.length <= MAX_WILDCARDS && choices.length <= MAX_CHOICES && !/[(+\\]/.test(glob);
}

/** Each pattern is a file, a folder or, if `mayGlob` allows it, a glob. */
function matcher(
  patterns: readonly string[],
  { nocase, mayGlob = () => true }: { nocase: boolean; mayGlob?: (pattern: string) => boolean },
): (path: string) => boolean {
  const cleaned = patterns.map(
    (pattern) =>
      pattern
        .normalize()
        .replace(/^\.?\/|^\.$/, '')
        .replace(/\/$/, '') || '**',
  );
  // Also try each pattern with brackets escaped, since folder names can contain them, as in `app/(admin)/[id]`.
  const variants = cleaned.filter(mayGlob).flatMap((pattern) => [pattern, pattern.replace(/(?<!\\)[[\]()]/g, '\\$&')]);
  const glob = picomatch(
    [...new Set(variants)].flatMap((pattern) => [pattern, `${pattern}/**`]),
    { nocase, dot: true, nonegate: true },
  );
  return (rawPath) => {
    const path = rawPath.normalize();
    return glob(path) || cleaned.some((pattern) => path === pattern || path.startsWith(`${pattern}/`));
  };
}

/**
 * Letter case is ignored, since some file systems ignore it too. As in `.gitignore` and `CODEOWNERS`, a wildcard pattern
 * that names no folder, such as `*.sql`, applies in every folder.
 */
export function protectedMatcher({ settings }: Task): (path: string) => boolean {
  const configured = settings.protected_paths.map((glob) =>
    /^[^/]+\/?$/.test(glob) && glob.includes('*') ? `**/${glob}` : glob,
  );
  return matcher([...PROTECTED_PATHS, ...configured], { nocase: true });
}

export const isDocumentation: (path: string) => boolean = matcher(DOCUMENTATION_GLOBS, { nocase: true });

interface Fence {
  /** For the coder and the guard's messages. */
  readonly description: string;
  admits(path: string): boolean;
}

export function fenceIn(text: string): string[] {
  const lists = [...text.matchAll(FENCE_LINE)].map(([, marked, plain]) => marked ?? plain ?? '');
  const entries = lists.flatMap((list) => list.slice(0, MAX_FENCE_LINE_CHARS).match(FENCE_ENTRY) ?? []);
  return entries
    .map((entry) =>
      entry
        .replaceAll('`', '')
        .trim()
        .replace(/^["'“‘]|["'”’]$/g, ''),
    )
    .filter(Boolean)
    .slice(0, MAX_FENCE_ENTRIES);
}

/** A path must lie inside both the repository's scope and the fence, so the issue can only narrow. */
export function fenceOf({ settings, brief }: Task): Fence | null {
  const lists = [settings.scope, fenceIn(brief.body)].filter((list) => list.length > 0);
  if (lists.length === 0) return null;
  const matchers = lists.map((list) =>
    matcher(list, { nocase: false, mayGlob: (glob) => list === settings.scope || isSafeGlob(glob) }),
  );
  return {
    description: lists.map((list) => list.join(', ')).join('; and within that, '),
    admits: (path: string): boolean => matchers.every((matches) => matches(path)),
  };
}
