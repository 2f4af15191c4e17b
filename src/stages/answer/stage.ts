import { z } from 'zod';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { startingTree } from '../../core/task/state.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { linesOf } from '../../workspace/trees.ts';
import { ask, readingTools } from '../shared/ask.ts';
import { request } from '../shared/sections.ts';

const MAX_REFUSALS = 2;
const answerSchema = z.object({ answer: z.string().max(6000) });

export const answer = defineStage({ name: 'answer', run });

async function run(context: StageContext): Promise<Outcome<string>> {
  const { task, state, mirror, checkouts } = context;
  const tree = startingTree(state);
  const files = await mirror.trees.files(tree);
  await using checkout = await checkouts.bare(tree);

  let refusals = 0;
  const outcome = await ask(context, {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [...request(task), ...context.findings()],
    tools: readingTools(context, checkout),
    toolScope: { sandbox: checkout.sandbox },
    result: answerSchema,
    maxTurns: 25,
    review: async ({ answer }: z.infer<typeof answerSchema>): Promise<string | null> => {
      const cited = citations(answer);
      const wrong = await falseCitations(cited, files);
      if (wrong.length > 0 && refusals++ < MAX_REFUSALS)
        return `These locations do not exist: ${wrong.join(', ')}. Give full paths.`;
      return cited.length === 0 && refusals++ === 0
        ? 'Cite the code as `path:line`, or say that the code does not tell.'
        : null;
    },
  });
  if (outcome.status !== 'passed') return outcome;
  const wrong = await falseCitations(citations(outcome.output.answer), files);
  return wrong.length > 0
    ? { status: 'errored', reason: `The answer cites locations that do not exist: ${wrong.join(', ')}.` }
    : passed(outcome.output.answer);
}

/** Every `path:line` whose file has an extension, also as a link's text. A URL with a port does not count. */
export function citations(text: string): { path: string; line: number }[] {
  return text.split(/[\s`'"(),;*<>]+/).flatMap((word) => {
    const [, path, line] =
      /^(?:\[(?=[^:]*:[^\]]*\]))?(?:\.\/)?([^:]{1,300}\.[a-z]\w{0,9}):(\d{1,7})\b/i.exec(word) ?? [];
    return path ? [{ path, line: Number(line) }] : [];
  });
}

async function falseCitations(cited: readonly { path: string; line: number }[], files: TreeFiles): Promise<string[]> {
  const wrong: string[] = [];
  for (const { path, line } of cited) {
    // `citations` splits on spaces and parentheses, so also accept a file whose path ends with the cited part.
    const file =
      files.entries.find((entry) => entry.path === path) ??
      files.entries.find((entry) => entry.path.endsWith(` ${path}`) || entry.path.endsWith(`)${path}`));
    const content = file && (await files.read(file.path));
    if (!content || line < 1 || line > linesOf(content).length) wrong.push(`${path}:${line}`);
  }
  return wrong;
}
