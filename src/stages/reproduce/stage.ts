import { z } from 'zod';
import type { Section } from '../../agent/sections.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { defineStage } from '../../core/runner/stage.ts';
import { failed, type Outcome, passed, type Reproduction } from '../../core/task/outcome.ts';
import { lastAttempt, pinsOf } from '../../core/task/selectors.ts';
import type { Project } from '../../languages/project.ts';
import { ask } from '../shared/ask.ts';
import { EditWorkspace } from '../shared/edit-workspace.ts';
import { describeAttemptFailure, environment, request } from '../shared/sections.ts';
import { mayHoldTests } from '../shared/test-hunks.ts';
import { nearestTests } from './nearest-tests.ts';
import { type Trial, tryTests } from './trial.ts';

/** How often tests may pass on the base commit, and how often they may be of no use for any reason. */
const MAX_GREEN = 2;
const MAX_MISSES = 4;

const result = z.object({
  status: z.enum(['written', 'untestable']),
  files: z.array(z.string()).max(50).default([]).describe('The test files and fixtures that you added or changed'),
  summary: z.string().max(1000).describe('What the test shows, or why none can'),
});

type Examples = Awaited<ReturnType<typeof nearestTests>>;

export const reproduce = defineStage({
  name: 'reproduce',
  run: (context) => reproduceWith(context, (_, examples) => explore(context, examples)),
});

/** `writeTests` writes tests and tries them on the base commit. It is not called where no test could be proof. */
export async function reproduceWith(
  context: StageContext,
  writeTests: (project: Project, examples: Examples) => Promise<Outcome<Trial>>,
): Promise<Outcome<Reproduction>> {
  const obstacle = await whyNoProof(context);
  if (obstacle) return passed({ status: 'untestable', reason: obstacle });

  const project = await context.checkouts.project(pinsOf(context.state).base);
  const outcome = await writeTests(project, await nearestTests(context, project));
  return outcome.status === 'passed' ? conclude(outcome.output) : outcome;
}

function conclude(trial: Trial): Outcome<Reproduction> {
  if (trial.status === 'red' || trial.status === 'untestable') return passed(trial);
  return failed({ type: 'assertion', summary: trial.reason, detail: trial.detail });
}

export async function explore(context: StageContext, examples: Examples): Promise<Outcome<Trial>> {
  const { task, state } = context;
  await using workspace = await EditWorkspace.open(context, pinsOf(state).startTree);
  const policy = (path: string): string | null =>
    mayHoldTests(workspace.project, path) ? null : 'This stage writes only tests and their fixtures.';
  const trials: Trial[] = [];
  const outcome = await ask(context, {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [
      ...request(task),
      environment(workspace.project, examples.paths.slice(0, 1)),
      ...context.findings(),
      { tag: 'nearest_tests', text: examples.text },
      rewriteOrder(context),
    ],
    tools: workspace.tools(policy),
    toolScope: { sandbox: workspace.checkout.sandbox, policy },
    result,
    maxTurns: 40,
    review: async (submitted: z.infer<typeof result>): Promise<string | null> => {
      const trial = await tryOut(context, workspace, submitted);
      if ('omissions' in trial)
        return `Not accepted yet. Check this, then submit again:\n- ${trial.omissions.join('\n- ')}`;
      trials.push(trial);
      return objection(trials);
    },
  });
  const trial = trials.at(-1);
  if (outcome.status !== 'passed') return outcome;
  if (!trial) throw new Error('A result was accepted without a trial.');
  return passed(trial);
}

async function whyNoProof({ checkouts, state }: StageContext): Promise<string | null> {
  const { base } = pinsOf(state);
  if ((await checkouts.project(base)).testCommand === null) return 'The repository has no tests to run.';
  const { level, exitCode } = await checkouts.baseline(base);
  if (level === 'test' || exitCode === 0) return null;
  if (exitCode === null) return 'The test command gives only an exit code, and runs out of time on the base commit.';
  return (await checkouts.baseline(base, undefined, { rerun: true })).exitCode !== 0
    ? 'The test command gives only an exit code, and does not pass on the base commit.'
    : null;
}

export function rewriteOrder({ state }: StageContext): Section {
  const attempt = lastAttempt(state);
  const ruling = attempt?.ruling?.ruling === 'rewrite_test' ? attempt.ruling : null;
  const text =
    attempt && ruling && [describeAttemptFailure(attempt.cause), ruling.reason, ...ruling.conditions].join('\n\n');
  return { tag: 'why_the_first_test_was_thrown_out', text };
}

async function tryOut(
  context: StageContext,
  workspace: EditWorkspace,
  { status, files, summary }: z.infer<typeof result>,
): Promise<Trial | { readonly omissions: readonly string[] }> {
  if (status === 'untestable') return { status, reason: summary };
  const taken = await workspace.collectChanges(files, (path) => mayHoldTests(workspace.project, path));
  if ('problem' in taken) return { status: 'unusable', reason: taken.problem, detail: '' };
  return taken.omissions.length > 0 ? taken : tryTests(context, workspace.project, taken.tree);
}

function objection(trials: readonly Trial[]): string | null {
  const trial = trials.at(-1);
  if (!trial || trial.status === 'red' || trial.status === 'untestable') return null;
  const isLast = trials.length >= MAX_MISSES || trials.filter(({ status }) => status === 'green').length >= MAX_GREEN;
  if (isLast) return null;
  return `Redgreen ran your tests on the unchanged code, and cannot use them. ${trial.reason}\n\n${trial.detail}`;
}
