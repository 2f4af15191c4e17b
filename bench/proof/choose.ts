// The rule by which the benchmark's commits are chosen. It reads history and runs nothing.
import { settingsSchema } from '../../src/core/task/settings.ts';
import { detectProject } from '../../src/languages/detect.ts';
import { splitTests } from '../../src/stages/shared/test-hunks.ts';
import type { Mirror } from '../../src/workspace/mirror.ts';

const SAYS_FIX = /\b(?:fix(?:e[sd])?|bug|bugfix|regression|crash|panic|incorrect(?:ly)?|wrong)\b/i;
const SAYS_OTHER =
  /\b(?:typos?|docs?|javadoc|comments?|lint(?:er|ing)?|clippy|warnings?|ci|build|tests?|types?|typing|mypy|style|format(?:ting)?|refactor|revert|feat|sonar\w*|review)\b/i;
/** Older commits often need a toolchain that is no longer current. */
const SINCE = '2021-01-01';
const MAX_FILES = 8;
const MAX_SOURCE_LINES = 100;

/** The latest commits whose subject says that they fix a bug, and that edit source and add more test lines than they remove. */
export async function chooseFixes({ git, trees, history }: Mirror, tip: string, count: number): Promise<string[]> {
  const project = await detectProject(await trees.files(tip), settingsSchema.parse({}));
  const chosen: string[] = [];
  for (const { sha, subject, paths } of await history.recent(tip)) {
    if (chosen.length === count) break;
    if (!SAYS_FIX.test(subject) || SAYS_OTHER.test(subject) || paths.length > MAX_FILES) continue;
    if ((await git.line(['log', '-1', '--format=%as', sha, '--'])) < SINCE) continue;
    const { tests, rest } = await splitTests(trees, project, await trees.of(`${sha}^`), sha);
    const source = rest.filter(({ path, before, after }) => before && after && project.isSource(path));
    const sourceLines = source.reduce((sum, { added, removed }) => sum + added + removed, 0);
    const addsTest = tests.reduce((sum, { added, removed }) => sum + added - removed, 0) > 0;
    if (addsTest && sourceLines > 0 && sourceLines <= MAX_SOURCE_LINES) chosen.push(sha);
  }
  return chosen;
}
