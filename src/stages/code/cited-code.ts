import { numbered } from '../../codemap/snippet.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { startingTree } from '../../core/task/state.ts';

const CITATION = /(?<path>[\w@.+/-]{1,300}):(?<from>\d{1,7})(?:-(?<to>\d{1,7}))?/g;
const MAX_CITATIONS = 4;
const MAX_LINES = 80;
const CONTEXT_LINES = 3;

/** The lines that the test's author cites as `path:from-to`, without those that `<likely_files>` shows already. */
export async function citedCode({ state, mirror }: Pick<StageContext, 'state' | 'mirror'>): Promise<string> {
  const files = await mirror.trees.files(startingTree(state));
  const excerpts = [];
  for (const { groups } of (state.notes.reproduce?.summary ?? '').matchAll(CITATION).take(MAX_CITATIONS)) {
    const { path = '', from, to = from } = groups ?? {};
    const text = files.entries.some((entry) => entry.path === path) ? String((await files.read(path)) ?? '') : '';
    const lines = text ? text.split(/\r?\n/).map((line, row) => numbered(line, row + 1)) : [];
    const shown = new Set(state.notes.located.find((file) => file.path === path)?.snippet.split(/\r?\n/));
    const isMissing = (line: string): boolean => !shown.has(line) && !/^\d+:\s*$/.test(line);
    const cited = lines.slice(Number(from) - 1, Number(to));
    const [first, last] = [cited.findIndex(isMissing), cited.findLastIndex(isMissing)];
    if (first < 0) continue;
    const start = Number(from) - 1;
    const around = lines.slice(Math.max(0, start + first - CONTEXT_LINES), start + last + 1 + CONTEXT_LINES);
    excerpts.push([path, ...around.slice(0, MAX_LINES)].join('\n'));
  }
  return excerpts.join('\n\n');
}
