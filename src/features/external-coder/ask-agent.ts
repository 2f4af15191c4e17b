import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import { render, type Section } from '../../agent/sections.ts';
import type { Coder } from '../../config/coder.ts';
import type { Feature, Question, StageContext } from '../../core/runner/stage.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { oneLine } from '../../messages/text.ts';
import { makeChange } from '../../stages/code/stage.ts';
import { instructionsFor, toOutcome } from '../../stages/shared/ask.ts';
import type { EditWorkspace } from '../../stages/shared/edit-workspace.ts';
import { launch } from './launch.ts';
import { agentFailure, cutOff, silentSummary, unreadableReport } from './messages.ts';
import { neededFiles } from './needed-files.ts';
import { checkReport, hasReport, type Report, readReport } from './report.ts';

const PROMPT = new URL('prompt.md', import.meta.url);
const AGAIN = new URL('again.md', import.meta.url);
const MAX_UNREADABLE_REPORTS = 2;
const MAX_LISTED_FILES = 30;

/** Has a command-line agent make the code stage's edits. */
export function externalCoder(coder: Coder): Feature {
  return {
    wrapStages: {
      code: (context) => makeChange(context, (workspace, question) => askAgent(context, workspace, coder, question)),
    },
  };
}

/**
 * Puts a question to the operator's agent, as `ask` puts it to a model. A refused result starts the agent again on the
 * same desk, for as long as `review` refuses.
 */
async function askAgent<T>(
  context: StageContext,
  workspace: EditWorkspace,
  coder: Coder,
  question: Question<T>,
): Promise<Outcome<T>> {
  const deadline = performance.now() + coder.minutes * 60_000;
  let again: Section[] = [];
  let last: { readonly result: T } | null = null;
  for (let unreadable = 0; unreadable < MAX_UNREADABLE_REPORTS; ) {
    const run = await runOnce(context, workspace, coder, await taskText(context, question, again), deadline);
    if (run.status !== 'passed') return run;
    const given = readReport(run.output, question.result);
    if (given && 'result' in given) last = given;
    const report: Report<T> = given ?? last ?? (await reportFor(context, workspace, coder, question.result));
    if ('problem' in report) {
      unreadable += 1;
      again = await sendBack(workspace, last?.result, report.problem);
      continue;
    }
    const slip = await question.review?.(report.result);
    if (!slip) return passed(report.result);
    again = await sendBack(workspace, last?.result, slip);
  }
  return { status: 'errored', reason: unreadableReport(coder), retry: 'never' };
}

/** A new run remembers nothing of the one before. */
async function sendBack({ checkout }: EditWorkspace, report: unknown, slip: string): Promise<Section[]> {
  return [
    { tag: 'your_last_report', text: JSON.stringify(report) },
    { tag: 'new_files_left_out', text: (await checkout.leftOut()).slice(0, MAX_LISTED_FILES).join('\n') },
    { tag: 'not_accepted', text: slip },
  ];
}

/** What our own coder is told, and then how an agent submits. */
async function taskText<T>(context: StageContext, question: Question<T>, again: readonly Section[]): Promise<string> {
  const parts = [
    await instructionsFor(context, question.prompts),
    await readFile(PROMPT, 'utf8'),
    JSON.stringify(z.toJSONSchema(question.result, { io: 'input' })),
    again.length > 0 ? await readFile(AGAIN, 'utf8') : '',
    // Named even when absent, so that no issue can forge it.
    render(context.model, [
      ...question.sections,
      ...(again.length > 0 ? again : [{ tag: 'not_accepted', text: null }]),
    ]),
  ];
  return `${parts.flatMap((part) => part.trim() || []).join('\n\n')}\n`;
}

/** Gives what the agent printed. An agent that failed is not started again unasked, since a run is dear. */
async function runOnce(
  { model, onStep }: StageContext,
  workspace: EditWorkspace,
  coder: Coder,
  task: string,
  deadline: number,
): Promise<Outcome<string>> {
  const gateway = await model.openGateway?.([]);
  if (!gateway) throw new UsageError(`The model ${model.name} cannot serve an agent here. Unset AGENT_CODER.`);
  const timeoutMs = Math.max(1, deadline - performance.now());
  const options = { coder, gateway, task, timeoutMs, window: model.contextWindow() };
  const result = await launch(workspace.checkout.sandbox, workspace.project, options).finally(() => gateway.close());
  const output = String(result.stdout);
  onStep({ tool: coder.name, args: {}, result: output });

  // Some agents end with code 0 whatever became of their calls.
  const { fault, refusal } = gateway;
  if (result.exitCode === 0 && (hasReport(output) || !(fault || refusal))) return passed(output);
  if (fault) return toOutcome<string>({ status: 'errored', reason: cutOff(coder, fault), fault });
  return { status: 'errored', reason: agentFailure(coder, result, refusal), retry: 'never' };
}

/** In place of the report that an agent did not give. It declares no changed test, so the guard refuses any. */
async function reportFor<T>(
  context: StageContext,
  workspace: EditWorkspace,
  coder: Coder,
  schema: z.ZodType<T>,
): Promise<Report<T>> {
  const title = oneLine(context.task.brief.title);
  return checkReport({ title, summary: silentSummary(coder), files: await neededFiles(context, workspace) }, schema);
}
