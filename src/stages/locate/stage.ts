import { charBudget, type Section } from '../../agent/sections.ts';
import { kindOf } from '../../codemap/file-kinds.ts';
import { readIssue } from '../../codemap/issue.ts';
import { snippetOf } from '../../codemap/snippet.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import { excerptsOf } from '../../core/task/link.ts';
import type { LocatedFile } from '../../core/task/notes.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { routeOf } from '../../core/task/routes.ts';
import { lastAttempt, type State, startingTree } from '../../core/task/state.ts';
import { describeMeasurement } from '../../messages/measurements/index.ts';

const MAX_FILES = 6;
const MAX_FILES_WITH_SNIPPETS = 3;
/** Both minimums are fractions of the best file's score. */
const MIN_SCORE_TO_LIST = 0.01;
const MIN_SCORE_FOR_SNIPPET = 0.1;
/** About 1,700 tokens, even in a large window, since every turn of two conversations resends the snippets. */
const SNIPPET_CHARACTERS = 6_000;
const SNIPPET_SHARE = 0.08;
const MAX_DEFINITIONS_PER_FILE = 3;

/** Ranks the likely files. Later stages treat them as a hint, not a limit. After a failure or a measurement, its output is part of the query. */
export const locate = defineStage({ name: 'locate', run, findings });

async function run(context: StageContext): Promise<Outcome<LocatedFile[]>> {
  const { task, state } = context;
  const cause = lastAttempt(state)?.cause;
  const measured = state.measurement ? describeMeasurement(state.measurement).output : '';
  const trace = cause?.type === 'failure' ? cause.failure.detail : measured;
  const shownInImages = state.attachments.flatMap(({ description }) => description ?? []);
  const linked = excerptsOf(state.links).flatMap(({ name, text }) => [name, text]);
  const text = {
    title: task.brief.title,
    // A maintainer's guidance comes first, since it is the most recent and earlier text weighs more.
    body: [...state.guidance, task.brief.body, ...shownInImages, task.brief.discussion, trace, ...linked].join('\n'),
  };
  const map = await context.codeMap(startingTree(state));
  const kind = routeOf(state.kind).allowedFiles === 'documentation' ? 'docs' : 'source';
  const ranked = await map.rank({ ...text, limit: MAX_FILES, kind });

  const best = ranked[0]?.score ?? 0;
  // A test is seldom the cause, and the `reproduce` stage shows the nearest ones itself.
  const snippetFiles = ranked
    .filter(({ path, score }, rank) => rank === 0 || (score >= best * MIN_SCORE_FOR_SNIPPET && kindOf(path) !== 'test'))
    .slice(0, MAX_FILES_WITH_SNIPPETS);
  const [texts, issue] = [await map.texts(snippetFiles.map(({ path }) => path)), readIssue(text)];
  // The likelier a file, the more space it gets, though less than in proportion.
  const charsPerWeight =
    Math.min(SNIPPET_CHARACTERS, charBudget(context.model, SNIPPET_SHARE)) /
    snippetFiles.reduce((sum, { score }) => sum + Math.sqrt(score), 0);
  const listed = ranked.filter(({ score }) => score >= best * MIN_SCORE_TO_LIST);
  return passed(
    listed.map(({ path, score, places }) => ({
      path,
      snippet: texts.has(path)
        ? snippetOf(texts.get(path) ?? '', places, issue, charsPerWeight * Math.sqrt(score))
        : '',
      definitions: places
        .flatMap(({ symbol, from, to }) => (symbol ? { name: symbol, from, to } : []))
        .slice(0, texts.has(path) ? MAX_DEFINITIONS_PER_FILE : 1),
    })),
  );
}

function findings({ notes }: State): Section[] {
  const located = notes.located.map(({ path, snippet, definitions }) => {
    const names = definitions.map(({ name, from, to }) => `${name} ${from}-${to}`).join(', ');
    return `${path}${names && ` (${names})`}${snippet && `\n${snippet}\n`}`;
  });
  return [{ tag: 'likely_files', text: located.join('\n') }];
}
