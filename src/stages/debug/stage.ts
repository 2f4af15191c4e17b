import { bashTool } from '../../agent/tools/bash.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { defineStage } from '../../core/runner/stage.ts';
import { type Outcome, passed, skipped } from '../../core/task/outcome.ts';
import { lastAttempt } from '../../core/task/selectors.ts';
import { askForNote, readingTools } from '../shared/ask.ts';
import { postMortem } from '../shared/post-mortem.ts';
import { environment } from '../shared/sections.ts';
import { describeCaptures, failingFiles } from './capture.ts';

/** Works in a copy of the failed change. Nothing done there is kept. What a debugger saw is passed on unedited. */
export const debug = defineStage({ name: 'debug', run });

async function run(context: StageContext): Promise<Outcome<string>> {
  const { task, state, mirror, checkouts } = context;
  const cause = lastAttempt(state)?.cause;
  if (cause?.type !== 'failure') return skipped('No test failed.');
  const { tree, sections } = await postMortem(context);
  const project = await checkouts.project(tree);
  const files = failingFiles(project, await mirror.trees.files(tree), cause.failure, state.frozen);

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
