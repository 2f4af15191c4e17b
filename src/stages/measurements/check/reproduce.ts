import { z } from 'zod';
import type { StageContext } from '../../../core/runner/stage.ts';
import type { Measurement } from '../../../core/task/measurements/index.ts';
import type { Outcome, Reproduction } from '../../../core/task/outcome.ts';
import { pinsOf } from '../../../core/task/state.ts';
import { classifyExit } from '../../../languages/test-run.ts';
import { askToMeasure, definitionSchema, type Edits, type Try } from '../ask.ts';
import { isSettingsFile } from '../settings.ts';
import { isOwnCommand } from './own-command.ts';
import { runCheck } from './run.ts';

/** A shorter quote could be found in any text. */
const MIN_QUOTE_CHARS = 10;

const submissionSchema = definitionSchema.extend({
  command: z.string().trim().max(1000).default(''),
  allow_changes_to: z.array(z.string().trim().max(500)).max(20).default([]).describe('Paths'),
  allow_suppressions: z.boolean().default(false),
  quote: z.string().max(500).default(''),
});

export async function findFailingCheck(context: StageContext): Promise<Outcome<Reproduction>> {
  const { state, checkouts } = context;
  const { analysers, testCommand } = await checkouts.project(pinsOf(state).startTree);
  const { checks, settings } = await checkouts.plan();
  const detected = [...analysers.map(({ command }) => command), settings.lint, settings.typecheck, settings.build];
  const known = [...new Set(detected)].filter((command) => command !== null);
  return askToMeasure(context, {
    prompt: new URL('prompt.md', import.meta.url),
    sections: [{ tag: 'known_checks', text: [...known, ...checks.map((check) => `In CI: ${check}`)].join('\n') }],
    result: submissionSchema,
    policy: (path) => (isSettingsFile(path) ? null : "This stage writes only a check's settings."),
    measure: (submitted, edits) => measure(context, submitted, edits, [...known, testCommand ?? '']),
  });
}

async function measure(
  context: StageContext,
  { command, allow_changes_to: paths, allow_suppressions: suppressions, quote }: z.infer<typeof submissionSchema>,
  { tree, files }: Edits,
  known: readonly string[],
): Promise<Try> {
  const { task, state, mirror } = context;
  const request = [task.brief.title, task.brief.body, ...state.guidance].join('\n');
  if (!command || !(await isOwnCommand(await mirror.trees.files(tree), command, [request, ...known]))) {
    const reason = `\`${command}\` is not one of the repository's own commands, as a script, its CI or the issue has it.`;
    return { status: 'unusable', reason };
  }
  const isException = paths.length > 0 || suppressions;
  if ((isException || files.length > 0) && !isQuoteOf(request, quote)) {
    const reason =
      'A setting changes, or an error is suppressed, only on request, and `quote` is not from the request.';
    return { status: 'unusable', reason };
  }

  const { exitCode, output } = await runCheck(context, tree, command);
  if (exitCode === 0) {
    if (files.length === 0) return { status: 'green', reason: `\`${command}\` passes.` };
    const hint = 'If the setting is right and finds no error, submit `untestable` and name the setting.';
    return { status: 'green', reason: `\`${command}\` passes with the new settings too.`, output: hint };
  }
  if (exitCode === null) return { status: 'unusable', reason: `\`${command}\` ran out of time.`, output };
  if (classifyExit(exitCode, output) === 'environment') {
    return {
      status: 'unusable',
      reason: `\`${command}\` needs a program or a network that the sandbox lacks.`,
      output,
    };
  }
  const measurement: Measurement<'check'> = {
    kind: 'check',
    base: pinsOf(state).base,
    command,
    files,
    red: { exitCode, output },
    green: null,
    allowed: isException ? { quote, paths, suppressions } : null,
  };
  return { status: 'measured', tree, measurement };
}

function isQuoteOf(request: string, quote: string): boolean {
  const words = (text: string): string => (text.toLowerCase().match(/[\p{L}\p{N}]+/gu) ?? []).join(' ');
  return words(quote).length >= MIN_QUOTE_CHARS && words(request).includes(words(quote));
}
