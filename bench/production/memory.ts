import { readFileSync } from 'node:fs';
import { withStory } from '../with-story.ts';
import { type Figure, median, type Setting, shown } from './measure.ts';
import { pullsOpened, QUICK_BUG, scriptFix } from './tasks.ts';

const [MAX_RATIO, MAX_MEGABYTES] = [1.2, 400];
const REPOSITORIES = 4;
const BATCH = 20;
/** The size swings with the garbage collector, so a figure is the median of the readings after its last few tasks. */
const READINGS = 5;

export function memory({ databaseServer, isQuick }: Setting): Promise<Figure[]> {
  const tasks = isQuick ? 2 * BATCH : 200;
  return withStory({ databaseServer, serveArgs: ['--no-worker'] }, async (story) => {
    const worker = await story.world.addWorker();
    await worker.start();
    scriptFix(story.model, QUICK_BUG);
    const repos = Array.from({ length: REPOSITORIES }, () => story.github.createRepo(QUICK_BUG.repo));

    const sizes: number[] = [];
    for (let done = 0; done < tasks; done += BATCH) {
      const issues = Array.from({ length: BATCH }, (_, i) => repos[i % REPOSITORIES].askForFix());
      const readings: number[] = [];
      for (const issue of issues) {
        await pullsOpened(story, [issue]);
        readings.push(residentMegabytes(worker.pid));
      }
      sizes.push(median(readings.slice(-READINGS)));
      console.error(`  after ${done + BATCH} tasks: ${shown(median(readings.slice(-READINGS)))} MB`);
    }
    const [first = 0, last = 0] = [sizes[0], sizes.at(-1)];
    return [
      {
        name: `A worker's memory after ${tasks} tasks`,
        unit: ' MB',
        value: last,
        baseline: { name: `After ${BATCH}`, value: first },
        target: `${MAX_RATIO} times at most, and under ${MAX_MEGABYTES} MB`,
        isMet: last <= first * MAX_RATIO && last < MAX_MEGABYTES,
      },
    ];
  });
}

/** Of the whole process, with the threads of the code map. */
function residentMegabytes(pid: number): number {
  return Number(/^VmRSS:\s+(\d+) kB$/m.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))?.[1]) / 1024;
}
