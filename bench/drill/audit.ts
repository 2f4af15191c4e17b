import { gateSchema } from '../../src/core/task/routes.ts';
import type { Records, Save } from './records.ts';

/** Each returns a line for every violation. */
export const INVARIANTS = {
  'no task lost': lostTasks,
  'no duplicate pull request': duplicatePulls,
  'no duplicate comment': duplicateComments,
  'no duplicate check': duplicateChecks,
  'no check left open': openChecks,
  'no finished stage run twice': repeatedStages,
  'no process left behind': ({ processes }) => [...processes],
  'no checkout left behind': ({ checkouts }) => [...checkouts],
} satisfies Record<string, (records: Records) => string[]>;

function lostTasks(records: Records): string[] {
  const unfinished = records.tasks
    .filter(({ status }) => status !== 'succeeded')
    .map(({ id, issue, status, stop }) => `${issue}: task ${id} is ${status} (${JSON.stringify(stop)})`);
  const unserved = records.issues.flatMap(({ name, pulls, comments }) => {
    if (pulls.length === 0) return [`${name} has no pull request`];
    const isAnnounced = pulls.some(({ number }) => comments.some((text) => text.includes(`Opened #${number}`)));
    return isAnnounced ? [] : [`${name} has no comment that names its pull request`];
  });
  return [...unfinished, ...unserved, ...missingVerdicts(records)];
}

/** The scripted model objects to nothing, so every gate must pass on every head. */
function missingVerdicts({ issues, checks }: Records): string[] {
  const passed = checks.filter(({ conclusion }) => conclusion === 'success').map(({ sha, name }) => `${name} ${sha}`);
  return issues.flatMap(({ name, pulls }) =>
    pulls
      .flatMap(({ heads }) => heads.flatMap((sha) => gateSchema.options.map((gate) => `agent/${gate} ${sha}`)))
      .filter((check) => !passed.includes(check))
      .map((check) => `${name} lacks a successful ${check}`),
  );
}

function duplicatePulls({ issues }: Records): string[] {
  return issues
    .filter(({ pulls, branches }) => pulls.length > 1 || branches.length > 1)
    .map(({ name, pulls, branches }) => `${name} has ${pulls.length} pull requests on ${branches.length} branches`);
}

/** A fix that needs no help makes only one comment. */
function duplicateComments({ issues }: Records): string[] {
  return issues
    .filter(({ comments }) => comments.length > 1)
    .map(({ name, comments }) => `${name} has ${JSON.stringify(comments.map((text) => text.slice(0, 160)))}`);
}

function duplicateChecks({ checks }: Records): string[] {
  return repeats(checks.map(({ repository, sha, name }) => `${repository}: ${name} on ${sha}`));
}

function openChecks({ checks }: Records): string[] {
  return checks
    .filter(({ conclusion }) => conclusion === null)
    .map(({ repository, sha, name }) => `${repository}: ${name} on ${sha}`);
}

/**
 * The script is right at its first try, so no stage has a reason to finish twice, and no issue to get two tasks of a
 * kind. The model's own log shows the repeats that were never saved.
 */
function repeatedStages({ tasks, saves, modelCalls }: Records): string[] {
  const nameOf = ({ task, stage }: Pick<Save, 'task' | 'stage'>): string => `${stage} of task ${task}`;
  const finished = saves.filter(({ status }) => status !== 'errored');
  const firstSaved = new Map(finished.toReversed().map((save) => [nameOf(save), save.at]));
  const late = modelCalls.filter((call) => call.at > (firstSaved.get(nameOf(call)) ?? call.at));
  return [
    ...repeats(tasks.map(({ issue, kind }) => `${issue}: a task of the kind ${kind}`)),
    ...repeats(finished.map((save) => `the saved outcome of ${nameOf(save)}`)),
    ...new Set(late.map((call) => `${nameOf(call)} asked the model after its outcome was saved`)),
  ];
}

function repeats(names: readonly string[]): string[] {
  return [...Map.groupBy(names, (name) => name)]
    .filter(([, same]) => same.length > 1)
    .map(([name, same]) => `${name}, ${same.length} times`);
}
