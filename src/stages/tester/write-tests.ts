import { isUtf8 } from 'node:buffer';
import { z } from 'zod';
import type { Question, StageContext } from '../../core/runner/stage.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/state.ts';
import { findTests } from '../../languages/probes.ts';
import { ask } from '../shared/ask.ts';
import { EditWorkspace } from '../shared/edit-workspace.ts';
import { type GateResult, gateResultSchema } from '../shared/gate.ts';
import { environment } from '../shared/sections.ts';
import type { TestFile } from './own-tests.ts';

const MAX_FILES = 10;
const MAX_KILOBYTES = 40;
const HEADER_LINES = 25;
const PLAIN_FILE = /^100/;

const submissionSchema = gateResultSchema.extend({
  files: z.array(z.string()).max(MAX_FILES).default([]).describe('The test files and fixtures that you wrote'),
});

/** Asks a gate's question in a checkout with a shell, where the model may add test files to `tree`. */
export async function askAndWriteTests(
  context: StageContext,
  question: Question<GateResult>,
  tree: string,
  examples: readonly string[],
): Promise<Outcome<GateResult & { readonly files: TestFile[] }>> {
  const { trees } = context.mirror;
  await using workspace = await EditWorkspace.open(context, tree);
  const existing = new Set(await trees.paths(tree));
  const isNewTest = (path: string): boolean => workspace.project.isTest(path) && !existing.has(path);
  const policy = (path: string): string | null =>
    isNewTest(path) ? null : 'Write only new test files and their fixtures, named as this repository names its tests.';
  let files: TestFile[] = [];
  let wasRefused = false;

  const outcome = await ask(context, {
    ...question,
    prompts: question.prompts.toSpliced(1, 0, new URL('write-tests.md', import.meta.url)),
    sections: [
      environment(workspace.project, examples, context.state.isSuiteSlow),
      { tag: 'base_commit', text: pinsOf(context.state).base },
      { tag: 'start_of_a_test_file', text: await startOf(context, tree, examples[0]), need: 'spare' },
      ...question.sections,
    ],
    tools: workspace.tools(policy),
    toolScope: { sandbox: workspace.checkout.sandbox, policy },
    result: submissionSchema,
    maxTurns: 30,
    review: async (submitted: z.infer<typeof submissionSchema>): Promise<string | null> => {
      const collected = await collect(context, workspace, tree, submitted.files, isNewTest);
      files = collected.files;
      if (wasRefused || collected.problems.length === 0) return null;
      wasRefused = true;
      return `Not accepted yet. Check this, then submit again:\n- ${collected.problems.join('\n- ')}`;
    },
  });
  return outcome.status === 'passed' ? passed({ ...outcome.output, files }) : outcome;
}

/** Shows the imports and the set-up that a new test file needs, which a diff leaves out. */
async function startOf({ mirror }: StageContext, tree: string, path: string | undefined): Promise<string | null> {
  const bytes = path && (await (await mirror.trees.files(tree)).read(path));
  if (!bytes) return null;
  const [firstTest] = await findTests(path, bytes);
  return [path, ...String(bytes).split('\n', Math.min(HEADER_LINES, firstTest?.start ?? HEADER_LINES))].join('\n');
}

async function collect(
  { mirror: { trees } }: StageContext,
  workspace: EditWorkspace,
  tree: string,
  listed: readonly string[],
  isNewTest: (path: string) => boolean,
): Promise<{ files: TestFile[]; problems: readonly string[] }> {
  if (listed.length === 0) return { files: [], problems: [] };
  const collected = await workspace.collectChanges(listed, isNewTest);
  if ('problem' in collected) return { files: [], problems: [collected.problem] };
  const changes = await trees.changes(tree, collected.tree);
  const contents = await Promise.all(changes.slice(0, MAX_FILES).map(({ after }) => trees.content(after)));
  const isText =
    changes.every(({ after }) => PLAIN_FILE.test(after?.mode ?? '')) &&
    contents.every((bytes) => isUtf8(bytes) && !bytes.includes(0));
  if (!isText || changes.length > MAX_FILES || Buffer.concat(contents).length > MAX_KILOBYTES * 1024) {
    return {
      files: [],
      problems: [`Your tests may be at most ${MAX_FILES} text files, of ${MAX_KILOBYTES} KB in all.`],
    };
  }
  const files = changes.map(({ path }, i) => ({ path, content: String(contents[i]) }));
  return { files, problems: collected.omissions };
}
