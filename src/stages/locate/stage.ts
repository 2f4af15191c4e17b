import { charBudget, type Section } from '../../agent/sections.ts';
import { readIssue } from '../../codemap/issue.ts';
import { snippetOf } from '../../codemap/snippet.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { LocatedFile } from '../../core/task/notes.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { routeOf } from '../../core/task/routes.ts';
import { lastAttempt, type State, startingTree } from '../../core/task/state.ts';

const FILES = 8;
const WITH_SNIPPETS = 3;
/** Shares of the best file's score. Below the first, a file is left out; below the second, it gets no snippet. */
const LISTED_FROM = 0.01;
const SHOWN_FROM = 0.05;
/** Snippets are in every turn of two conversations, so a large window does not make them longer than 2,000 tokens. */
const SNIPPET_CHARACTERS = 7_000;
const SNIPPET_SHARE = 0.08;
const NAMED_DEFINITIONS = 3;

/** Ranks the likely files. Later stages treat them as a hint, not a limit. After a failure, its stack trace is part of the query. */
export const locate = defineStage({ name: 'locate', run, findings });

async function run(context: StageContext): Promise<Outcome<LocatedFile[]>> {
  const { task, state } = context;
  const cause = lastAttempt(state)?.cause;
  const trace = cause?.type === 'failure' ? cause.failure.detail : '';
  const shownInImages = state.attachments.flatMap(({ description }) => description ?? []);
  const text = {
    title: task.brief.title,
    // A maintainer's guidance comes first, since it is the most recent and earlier text weighs more.
    body: [...state.guidance, task.brief.body, ...shownInImages, task.brief.discussion, trace].join('\n'),
  };
  const map = await context.codeMap(startingTree(state));
  const kind = routeOf(state.kind).allowedFiles === 'documentation' ? 'docs' : 'source';
  const ranked = await map.rank({ ...text, limit: FILES, kind });

  const best = ranked[0]?.score ?? 0;
  const shown = ranked.filter(({ score }) => score >= best * SHOWN_FROM).slice(0, WITH_SNIPPETS);
  const [texts, issue] = [await map.texts(shown.map(({ path }) => path)), readIssue(text)];
  // The likelier a file, the more space it gets, though less than in proportion.
  const perWeight =
    Math.min(SNIPPET_CHARACTERS, charBudget(context.model, SNIPPET_SHARE)) /
    shown.reduce((sum, { score }) => sum + Math.sqrt(score), 0);
  const listed = ranked.filter(({ score }) => score >= best * LISTED_FROM);
  return passed(
    listed.map(({ path, score, places }) => ({
      path,
      snippet: texts.has(path) ? snippetOf(texts.get(path) ?? '', places, issue, perWeight * Math.sqrt(score)) : '',
      definitions: places
        .flatMap(({ symbol, from, to }) => (symbol ? { name: symbol, from, to } : []))
        .slice(0, NAMED_DEFINITIONS),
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
