import { rankFiles } from '../../codemap/rank.ts';
import type { Project } from '../../toolchains/project.ts';
import type { StageContext } from '../context.ts';
import { pinsOf } from '../shared/state.ts';

const LISTED = 5;
const OPENING_LINES = 40;

/** The test files closest to the issue, and how the first one opens, so that a new test is written in its style. */
export async function nearestTests(
  { task, state, mirror }: StageContext,
  project: Project,
): Promise<{ paths: string[]; text: string }> {
  const files = await mirror.trees.files(pinsOf(state).startTree);
  const entries = files.entries.filter(({ path }) => project.isRunnableTest(path));
  const query = { title: task.brief.title, body: [task.brief.body, state.notes.located[0]?.path].join('\n') };
  const ranked = await rankFiles({ ...files, entries }, query, LISTED);
  const paths = (ranked.length > 0 ? ranked : entries.slice(0, LISTED)).map(({ path }) => path);

  const [first] = paths;
  // Where every test is inline, the new one goes beside the code.
  const besides = state.notes.located.map(({ path }) => path).filter((path) => project.inlineTests?.mayBeIn(path));
  if (!first) return { paths: besides, text: '' };
  const opening = String(await files.read(first))
    .split('\n')
    .slice(0, OPENING_LINES)
    .join('\n');
  return { paths, text: `${paths.join('\n')}\n\n${first} begins:\n${opening}` };
}
