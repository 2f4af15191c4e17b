import { clip } from '../../agent/clip.ts';
import { bashTool } from '../../agent/tools/bash.ts';
import { defineStage, type StageContext } from '../../core/runner/stage.ts';
import type { Failure } from '../../core/task/evidence.ts';
import { type Outcome, passed, skipped } from '../../core/task/outcome.ts';
import { lastAttempt, type State } from '../../core/task/state.ts';
import type { Capture, Project } from '../../languages/project.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { askForNote, readingTools } from '../shared/ask.ts';
import { runnable } from '../shared/base-run.ts';
import { environment, failedAttemptContext } from '../shared/sections.ts';
import { failedFiles } from '../verify/affected.ts';

/** Investigates a failure in a throwaway copy of the change. The debugger's values are passed on unedited. */
export const debug = defineStage({ name: 'debug', run });

const MAX_CAPTURES = 3;
const MAX_CAPTURE_CHARS = 1500;

async function run(context: StageContext): Promise<Outcome<string>> {
  const { task, state, mirror, checkouts } = context;
  const cause = lastAttempt(state)?.cause;
  if (cause?.type !== 'failure') return skipped('No test failed.');
  const { tree, sections } = await failedAttemptContext(context);
  const project = await checkouts.project(tree);
  const files = failingFiles(project, await mirror.trees.files(tree), cause.failure, state);

  await using checkout = await checkouts.editable(tree);
  const recorded = describeCaptures(await project.captureValues(checkout.sandbox, files), cause.failure);
  const question = {
    prompts: [new URL('prompt.md', import.meta.url)],
    sections: [...sections, { tag: 'recorded_by_debugger', text: recorded }, environment(project, files)],
    tools: [
      ...readingTools(context, checkout),
      bashTool(checkout.sandbox, {
        timeoutMs: task.settings.limits.command_seconds * 1000,
        programFolders: project.programFolders,
        env: project.env,
        serve: project.serve,
      }),
    ],
    toolScope: { sandbox: checkout.sandbox, policy: () => null },
    maxTurns: 12,
  };
  const note = await askForNote(context, question, 2000);
  if (note.status !== 'passed' || recorded === '') return note;
  return passed(`Recorded by a debugger:\n${recorded}\n\nA model's notes:\n${note.output}`);
}

/** Returns the test files to run again. An empty list means all, for a failure that names no file. */
function failingFiles(project: Project, files: TreeFiles, failure: Failure, state: State): string[] {
  const { frozen } = state;
  if (frozen && !failure.frozenPassed) return runnable(project, frozen.files);
  const tests = runnable(project, files.entries);
  const named = tests.filter((path) => failure.detail.includes(path));
  return named.length > 0 ? named : tests.filter((path) => failedFiles.read(state)?.includes(path));
}

/** Describes the tests that the failure names, if any, since other tests in their files may have failed before too. */
function describeCaptures(captures: readonly Capture[], failure: Failure): string {
  const named = captures.filter(({ test }) => failure.detail.includes(test));
  return (named.length > 0 ? named : captures)
    .slice(0, MAX_CAPTURES)
    .map((capture) => clip(describe(capture), MAX_CAPTURE_CHARS, ''))
    .join('\n\n');
}

function describe({ test, error, frames }: Capture): string {
  const lines = frames.flatMap(({ path, line, function: name, code, variables }) => [
    `${path}:${line}${name && ` in ${name}`}: ${code}`,
    ...variables.map((variable) => `  ${variable.name} = ${variable.value}`),
  ]);
  return [`"${test}" threw: ${error}`, ...lines].join('\n');
}
