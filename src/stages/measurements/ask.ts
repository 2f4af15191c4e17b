import { z } from 'zod';
import type { Section } from '../../agent/sections.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import type { Measurement } from '../../core/task/measurements/index.ts';
import { failed, type Outcome, passed, type Reproduction } from '../../core/task/outcome.ts';
import { pinsOf } from '../../core/task/state.ts';
import { paragraphs } from '../../lib/format.ts';
import { findViolations, SAFETY_RULES } from '../guard/rules.ts';
import { ask } from '../shared/ask.ts';
import { EditWorkspace } from '../shared/edit-workspace.ts';
import {
  askToCorrect,
  earlierTries,
  type Omissions,
  reproductionSchema,
  withOtherKinds,
  withoutRun,
} from '../shared/reproduction.ts';
import { environment, request } from '../shared/sections.ts';

/** The stage gives up after this many measurements that show nothing, or this many refused submissions in all. */
const MAX_GREEN_SUBMISSIONS = 2;
const MAX_REFUSED_SUBMISSIONS = 4;

/** A kind extends this with its own fields. Each needs a default, since a question has none of them. */
export const definitionSchema = reproductionSchema.extend({
  files: z.array(z.string()).max(50).default([]).describe('The files that you added or changed'),
});

/** The model's part in defining a measurement. */
export interface Definition<Submitted extends z.infer<typeof definitionSchema>> {
  readonly prompt: URL;
  readonly sections: readonly Section[];
  readonly result: z.ZodType<Submitted>;
  /** Returns why the model may not write a path, or null if it may. */
  policy(path: string): string | null;
  /** Takes the measurement. `tree` is the task's starting tree with the model's edits, which `files` lists. */
  measure(submitted: Submitted, edits: Edits): Promise<Try>;
}

export interface Edits extends Pick<Measurement, 'files'> {
  readonly tree: string;
}

/** `green` means that the measurement was taken and showed nothing wrong. */
export type Try = Reproduction | Refusal;

interface Refusal {
  readonly status: 'green' | 'unusable';
  /** A person reads the last one, if the stage gives up. */
  readonly reason: string;
  /** What was printed. Only the model is shown it. */
  readonly output?: string;
}

/** Lets the model explore a checkout and define a measurement, until one is red on the base commit. */
export async function askToMeasure<Submitted extends z.infer<typeof definitionSchema>>(
  context: StageContext,
  definition: Definition<Submitted>,
): Promise<Outcome<Reproduction>> {
  const { task, state } = context;
  const { prompt, sections, result, policy } = definition;
  await using workspace = await EditWorkspace.open(context, pinsOf(state).startTree);
  const tries: Try[] = [];
  const outcome = await ask(context, {
    ...withOtherKinds(state, [prompt, new URL('ask.md', import.meta.url)]),
    sections: [...request(task), environment(workspace.project, []), ...sections, ...earlierTries(state)],
    tools: workspace.tools(policy),
    toolScope: { sandbox: workspace.checkout.sandbox, policy },
    result,
    maxTurns: 40,
    review: async (submitted: Submitted): Promise<string | null> => {
      const tried = withoutRun(state, submitted) ?? (await trySubmission(context, workspace, definition, submitted));
      if ('omissions' in tried) return askToCorrect(tried);
      tries.push(tried);
      return isRefusal(tried) && hasTriesLeft(tries) ? paragraphs(`Not accepted. ${tried.reason}`, tried.output) : null;
    },
  });
  if (outcome.status !== 'passed') return outcome;
  const last = tries.at(-1);
  if (!last) throw new Error('A result was accepted without being tried.');
  if (isRefusal(last)) return failed({ type: 'assertion', summary: last.reason });
  return passed(last.status === 'measured' ? { ...last, summary: outcome.output.summary } : last);
}

async function trySubmission<Submitted extends z.infer<typeof definitionSchema>>(
  context: StageContext,
  workspace: EditWorkspace,
  { policy, measure }: Definition<Submitted>,
  submitted: Submitted,
): Promise<Try | Omissions> {
  const collected = await workspace.collectChanges(submitted.files, (path) => policy(path) === null);
  if ('problem' in collected) return { status: 'unusable', reason: collected.problem };
  if (collected.omissions.length > 0) return collected;
  const { tree } = collected;
  const problems = await findViolations(context, { tree, declaredTests: [] }, SAFETY_RULES);
  if (problems.length > 0) return { status: 'unusable', reason: problems.join('\n') };
  const changes = await context.mirror.trees.changes(pinsOf(context.state).startTree, tree);
  if (changes.some(({ after }) => after === null)) return { status: 'unusable', reason: 'No file may be deleted.' };
  const files = changes.flatMap(({ path, after }) => (after ? { path, blob: after.blob } : []));
  return measure(submitted, { tree, files });
}

function isRefusal(tried: Try): tried is Refusal {
  return tried.status === 'green' || tried.status === 'unusable';
}

function hasTriesLeft(tries: readonly Try[]): boolean {
  const green = tries.filter(({ status }) => status === 'green');
  return tries.length < MAX_REFUSED_SUBMISSIONS && green.length < MAX_GREEN_SUBMISSIONS;
}
