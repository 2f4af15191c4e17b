import { room } from '../../agent/sections.ts';
import { readIssue } from '../../codemap/issue.ts';
import { snippetOf } from '../../codemap/snippet.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { pinsOf } from '../../core/task/selectors.ts';
import type { Project } from '../../languages/project.ts';

const LISTED = 5;
const NEAR_FILES = 3;
const EXAMPLE_CHARACTERS = 4_000;
const EXAMPLE_SHARE = 0.08;
/** Where the imports and the set-up are. */
const OPENING = { symbol: null, from: 1, to: 25, focus: 1, strength: 1 };

/** The test files closest to the issue, with the first one's opening and nearest tests, so that a new test takes its style. */
export async function nearestTests(
  context: StageContext,
  project: Project,
): Promise<{ paths: string[]; text: string }> {
  const { task, state, mirror } = context;
  const { startTree } = pinsOf(state);
  const [files, map] = [await mirror.trees.files(startTree), await context.codeMap(startTree)];
  const among = files.entries.map(({ path }) => path).filter((path) => project.isRunnableTest(path));
  const located = state.notes.located.map(({ path }) => path);
  const issue = { title: task.brief.title, body: task.brief.body };
  const ranked = await map.nearestTests({ ...issue, among, near: located.slice(0, NEAR_FILES), limit: LISTED });
  const paths = ranked.length > 0 ? ranked.map(({ path }) => path) : among.slice(0, LISTED);

  const [first] = paths;
  // Where every test is inline, the new one goes beside the code.
  if (!first) return { paths: located.filter((path) => project.inlineTests?.mayBeIn(path)), text: '' };
  const example = snippetOf(
    (await map.texts([first])).get(first) ?? '',
    [OPENING, ...(ranked[0]?.places ?? [])],
    readIssue(issue),
    Math.min(EXAMPLE_CHARACTERS, room(context.model, EXAMPLE_SHARE)),
  );
  return { paths, text: `${paths.join('\n')}\n\nFrom ${first}:\n${example}` };
}
