import { z } from 'zod';
import type { StageContext } from '../../../core/runner/stage.ts';
import { type Outcome, passed, type Reproduction } from '../../../core/task/outcome.ts';
import { pinsOf } from '../../../core/task/state.ts';
import { askToMeasure, definitionSchema, type Try } from '../ask.ts';
import { MAX_TESTS, measureFlakiness } from './measure.ts';

const submissionSchema = definitionSchema.extend({
  files: definitionSchema.shape.files.describe('The files of the flaky tests, and any file that you added'),
  tests: z.array(z.string()).max(MAX_TESTS).default([]).describe("The flaky tests' titles, if you know them"),
});

const TOO_RARE =
  'That is too rare for a fix to be proven in the time that this task has. Add a test that provokes the same failure more often, or submit the same again to go on without one.';

export async function reproduce(context: StageContext): Promise<Outcome<Reproduction>> {
  const { checkouts, mirror, state } = context;
  const { startTree } = pinsOf(state);
  const project = await checkouts.project(startTree);
  if (project.testCommand === null)
    return passed({ status: 'untestable', reason: 'The repository has no tests to run.' });
  const existing = new Set(await mirror.trees.paths(startTree));
  const results = new Map<string, Try>();

  return askToMeasure(context, {
    prompt: new URL('prompt.md', import.meta.url),
    sections: context.findings(),
    result: submissionSchema,
    // What is written here is frozen, and the fix may have to edit the flaky test's own file.
    policy: (path) => (project.isTest(path) && !existing.has(path) ? null : 'Only new test files may be written here.'),
    async measure({ files, tests }, edits): Promise<Try> {
      // The same submission gets the same answer, since measuring takes minutes.
      const key = JSON.stringify([files, tests, edits.tree]);
      const known = results.get(key);
      if (known) return known;
      const { result, rarity } = await measureFlakiness(context, { files, titles: tests }, edits);
      if (result.status !== 'unusable') results.set(key, result);
      return rarity && results.size === 1 ? { status: 'unusable', reason: `${rarity} ${TOO_RARE}` } : result;
    },
  });
}
