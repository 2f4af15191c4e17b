import { readFile } from 'node:fs/promises';
import { z } from 'zod';
import type { BudgetHook } from '../../agent/model/types.ts';
import { render, type Section } from '../../agent/sections.ts';
import type { Coder } from '../../config/coder.ts';
import type { Feature, Question, StageContext } from '../../core/runner/stage.ts';
import { type Outcome, passed } from '../../core/task/outcome.ts';
import { oneLine } from '../../lib/format.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { makeChange } from '../../stages/code/stage.ts';
import { instructionsFor, toOutcome } from '../../stages/shared/ask.ts';
import type { EditWorkspace } from '../../stages/shared/edit-workspace.ts';
import { describeFailure, launch } from './launch.ts';
import { checkReport, hasReport, importedNewFiles, MAX_REPORT_LENGTH, type Report, readReport } from './report.ts';

const PROMPT = new URL('prompt.md', import.meta.url);
const RETRY_PROMPT = new URL('retry.md', import.meta.url);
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
 * Puts a question to the operator's agent, as `ask` puts it to a model. The agent is started again in the
 * same workspace for as long as `review` rejects its result.
 */
async function askAgent<T>(
  context: StageContext,
  workspace: EditWorkspace,
  coder: Coder,
  question: Question<T>,
): Promise<Outcome<T>> {
  const deadline = performance.now() + coder.minutes * 60_000;
  let rejection: Section[] = [];
  let last: { readonly result: T } | null = null;
  for (let unreadable = 0; unreadable < MAX_UNREADABLE_REPORTS; ) {
    const run = await runOnce(context, workspace, coder, await taskText(context, question, rejection), deadline);
    if (run.status !== 'passed') return run;
    const given = readReport(run.output, question.result);
    if (given && 'result' in given) last = given;
    const report: Report<T> = given ?? last ?? (await defaultReport(context, workspace, coder, question.result));
    if ('problem' in report) {
      unreadable += 1;
      rejection = await rejectionSections(workspace, last?.result, report.problem);
      continue;
    }
    const objection = await question.review?.(report.result);
    if (!objection) return passed(report.result);
    rejection = await rejectionSections(workspace, last?.result, objection);
  }
  const reason = `The agent ${coder.name} gave no readable report, even when it was asked again.`;
  return { status: 'errored', reason, retry: 'never' };
}

/** A new run remembers nothing, so it is shown its last report along with the objection. */
async function rejectionSections({ checkout }: EditWorkspace, report: unknown, objection: string): Promise<Section[]> {
  return [
    { tag: 'your_last_report', text: JSON.stringify(report) },
    { tag: 'new_files_left_out', text: (await checkout.leftOut()).slice(0, MAX_LISTED_FILES).join('\n') },
    { tag: 'not_accepted', text: objection },
  ];
}

/** Returns the prompt of Redgreen's own coder, followed by how an agent submits its result. */
async function taskText<T>(
  context: StageContext,
  question: Question<T>,
  rejection: readonly Section[],
): Promise<string> {
  const parts = [
    await instructionsFor(context, question),
    await readFile(PROMPT, 'utf8'),
    JSON.stringify(z.toJSONSchema(question.result, { io: 'input' })),
    rejection.length > 0 ? await readFile(RETRY_PROMPT, 'utf8') : '',
    // List `not_accepted` even when it is empty, so that the tag is escaped and an issue cannot forge it.
    render(context.model, [
      ...question.sections,
      ...(rejection.length > 0 ? rejection : [{ tag: 'not_accepted', text: null }]),
    ]),
  ];
  return `${parts.flatMap((part) => part.trim() || []).join('\n\n')}\n`;
}

/** Returns what the agent printed, then what its model said. A failed run is not retried automatically, since runs are expensive. */
async function runOnce(
  context: StageContext,
  workspace: EditWorkspace,
  coder: Coder,
  task: string,
  deadline: number,
): Promise<Outcome<string[]>> {
  const { model, onStep } = context;
  let said = '';
  const listener: BudgetHook = {
    admit: async () => null,
    async settle(reply): Promise<void> {
      if (reply.ok) said = `${said}\n${reply.turn.text}`.slice(-MAX_REPORT_LENGTH);
    },
  };
  const gateway = await model.openGateway?.([listener]);
  if (!gateway) throw new UsageError(`The model ${model.name} cannot serve an agent here. Unset AGENT_CODER.`);
  const timeoutMs = Math.max(1, deadline - performance.now());
  const options = { coder, gateway, task, timeoutMs, window: model.contextWindow() };
  const result = await launch(workspace.checkout.sandbox, workspace.project, options).finally(() => gateway.close());
  const output = String(result.stdout);
  onStep({ tool: coder.name, args: {}, result: output });

  // Check the gateway too, because some agents exit with code 0 even when their model calls failed.
  const { error, refusal } = gateway;
  const texts = [output, said];
  if (result.exitCode === 0 && (texts.some(hasReport) || !(error || refusal))) return passed(texts);
  if (error) {
    const reason = `The agent ${coder.name} could not call its model. ${error.message}`;
    return toOutcome<string[]>(context, { status: 'errored', reason, error });
  }
  return { status: 'errored', reason: describeFailure(coder, result, refusal), retry: 'never' };
}

/** The report for an agent that printed none. It declares no changed tests, so the guard refuses test changes. */
async function defaultReport<T>(
  context: StageContext,
  workspace: EditWorkspace,
  coder: Coder,
  schema: z.ZodType<T>,
): Promise<Report<T>> {
  const title = oneLine(context.task.brief.title);
  const summary = `The agent ${coder.name} made this change without describing it.`;
  return checkReport({ title, summary, files: await importedNewFiles(context, workspace) }, schema);
}
