import { readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { embeddedDir } from '../../src/store/open.ts';
import { withStory } from '../with-story.ts';
import type { Figure } from './measure.ts';
import { NODE_BUG, pullsOpened, scriptFix } from './tasks.ts';

/** A task's own tests need the rest of a machine with 1 GB. No task runs during the first start. */
const MAX_MEGABYTES = { firstStart: 750, later: 500 };
/** V8 compiles in the background, so a start's peak can come after the server is ready. */
const AFTER_START_MS = 5000;
const LOOK_EVERY_MS = 250;
const RESET_PEAK = '5';

export function footprint(): Promise<Figure[]> {
  return withStory({}, async (story) => {
    const { app, github, model } = story;
    const peakOfStart = (): Promise<number> => {
      const started = app.start();
      return peakDuring(
        app.pid,
        started.then(() => sleep(AFTER_START_MS)),
      );
    };
    await app.stop();
    rmSync(embeddedDir(app.env.AGENT_DATA_DIR), { recursive: true });
    const firstStart = await peakOfStart();
    await app.stop();
    const laterStart = await peakOfStart();

    scriptFix(model, NODE_BUG);
    writeFileSync(`/proc/${app.pid}/clear_refs`, RESET_PEAK);
    const task = await peakDuring(app.pid, pullsOpened(story, [github.createRepo(NODE_BUG.repo).askForFix()]));
    return [
      figure('at the first start', firstStart, MAX_MEGABYTES.firstStart),
      figure('at a later start', laterStart, MAX_MEGABYTES.later),
      figure('during a task', task, MAX_MEGABYTES.later),
    ];
  });
}

function figure(moment: string, value: number, limit: number): Figure {
  const name = `Peak memory on the embedded database, ${moment}`;
  return { name, unit: ' MB', value, target: `Under ${limit} MB`, isMet: value < limit };
}

/** The kernel's record of the server's peak, plus the most that its child processes were seen to hold together. */
async function peakDuring(pid: number, work: Promise<unknown>): Promise<number> {
  let children = 0;
  using _sampling = setInterval(() => {
    children = Math.max(children, megabytesBelow(pid, processesByParent()));
  }, LOOK_EVERY_MS);
  await work;
  return megabytes(pid, 'VmHWM') + children;
}

/** Leaves out what runs inside a sandbox, and a fork that still shares its parent's memory. */
function megabytesBelow(pid: number, byParent: ReadonlyMap<number, number[]>): number {
  if (read(pid, 'comm') === 'bwrap\n') return 0;
  return (byParent.get(pid) ?? [])
    .filter((child) => read(child, 'cmdline') !== read(pid, 'cmdline'))
    .reduce((sum, child) => sum + megabytes(child, 'VmRSS') + megabytesBelow(child, byParent), 0);
}

function processesByParent(): Map<number, number[]> {
  const pids = readdirSync('/proc').map(Number).filter(Number.isInteger);
  return Map.groupBy(pids, (pid) => status(pid, 'PPid'));
}

function megabytes(pid: number, field: string): number {
  return status(pid, field) / 1024;
}

function status(pid: number, field: string): number {
  return Number(new RegExp(`^${field}:\\s+(\\d+)`, 'm').exec(read(pid, 'status'))?.[1] ?? 0);
}

/** Empty for a process that has ended. */
function read(pid: number, file: string): string {
  try {
    return readFileSync(`/proc/${pid}/${file}`, 'utf8');
  } catch {
    return '';
  }
}
