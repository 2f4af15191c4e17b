import type { Story } from '../../test/support/story/story.ts';
import { withStory } from '../with-story.ts';
import { type Figure, inRounds, type Setting } from './measure.ts';
import { pullsOpened, QUICK_BUG, scriptFix, slowDown } from './tasks.ts';

const MIN_RATIO = 2.5;
/** The workers share one machine, so the model must be slow enough that they seldom want its cores at once. */
const MODEL_MS = 3000;
/** The default of AGENT_CONCURRENCY. */
const SLOTS = 2;

export function scaling({ databaseServer, isQuick }: Setting): Promise<Figure[]> {
  const options = { databaseServer, serveArgs: ['--no-worker'], env: { AGENT_CONCURRENCY: String(SLOTS) } };
  return withStory(options, (three) =>
    withStory(options, async (one) => {
      const { product, baseline } = await inRounds(isQuick ? 1 : 3, {
        product: await staff(three, 3),
        baseline: await staff(one, 1),
      });
      return [
        {
          name: 'Tasks with three workers',
          unit: '/min',
          value: product,
          baseline: { name: 'One worker', value: baseline },
          target: `${MIN_RATIO} times or more`,
          isMet: product >= baseline * MIN_RATIO,
        },
      ];
    }),
  );
}

/** Starts and warms the workers. Returns a round, which counts tasks a minute from the labels to the last pull request. */
async function staff(story: Story, workers: number): Promise<() => Promise<number>> {
  const { world, github, model, app } = story;
  for (let count = 0; count < workers; count++) await (await world.addWorker()).start();
  const repo = github.createRepo(QUICK_BUG.repo);
  const tasks = workers * SLOTS;
  const fix = async (): Promise<number> => {
    const issues = Array.from({ length: tasks }, () => repo.openIssue());
    await app.settled();
    const start = performance.now();
    await pullsOpened(
      story,
      issues.map((issue) => issue.label()),
    );
    const minutes = (performance.now() - start) / 60_000;
    await app.settled();
    return tasks / minutes;
  };
  scriptFix(model, QUICK_BUG);
  await fix();
  slowDown(model, MODEL_MS);
  return fix;
}
