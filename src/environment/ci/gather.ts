import type { Requirement } from '../../core/task/runtimes.ts';
import { checksOf } from './checks.ts';
import { composeContainers } from './containers.ts';
import { readDevContainer } from './dev-container.ts';
import { Documents } from './documents.ts';
import type { CiFacts } from './facts.ts';
import { COMPOSE, COPILOT_SETUP, DEV_CONTAINER, TRAVIS, WORKFLOW } from './files.ts';
import { containersOfStep } from './step-containers.ts';
import { findTestJobs, portable, type TestJob } from './test-jobs.ts';
import { readTravis } from './travis.ts';
import { versionsOfImage, versionsOfStep } from './versions.ts';
import { type Job, jobsOf } from './workflows.ts';

const MAX_VARIABLES = 60;
const MAX_TEST_STEPS = 20;

/** `texts` holds each file by its path. */
export function gatherFacts(texts: ReadonlyMap<string, string>): CiFacts {
  const documents = new Documents(texts);
  const jobs = documents.paths(WORKFLOW).flatMap((file) => jobsOf(documents, file));
  const setupJobs = jobs.filter(({ file }) => COPILOT_SETUP.test(file)).slice(0, 1);
  const testJobs = findTestJobs(jobs.filter(({ file }) => !COPILOT_SETUP.test(file)));
  // Variables, containers and steps belong together, so they come from one variant of each job.
  const chosen = testJobs.length > 0 ? firstOfEach(testJobs, ({ subject }) => subject) : setupJobs.map(asTestJob);
  const travis = testJobs.length > 0 ? [] : documents.paths(TRAVIS).map((file) => readTravis(documents, file));
  const devContainers = documents
    .paths(DEV_CONTAINER)
    .slice(0, 1)
    .map((file) => readDevContainer(documents, file));
  const versionsOf = ({ file, image, steps }: Job): Requirement[] => {
    const named = steps.flatMap((step) => versionsOfStep(step, documents));
    return firstToName([named, versionsOfImage(image ?? '', file)]);
  };
  const variables = firstOfEach(
    chosen.flatMap(({ env, file }) => Object.entries(env).map(([name, value]) => ({ name, value, file }))),
    ({ name }) => name,
  ).slice(0, MAX_VARIABLES);
  const containers = [
    ...chosen.flatMap((job) => [...job.containers, ...job.before.flatMap(containersOfStep)]),
    ...[...travis, ...devContainers].flatMap((it) => it.containers),
    ...documents.paths(COMPOSE).flatMap((file) => composeContainers(documents, file)),
  ];
  return {
    requirements: firstToName([
      testJobs.flatMap(versionsOf),
      travis.flatMap((it) => it.requirements),
      setupJobs.flatMap(versionsOf),
      devContainers.flatMap((it) => it.requirements),
    ]),
    env: Object.fromEntries(variables.map(({ name, value }) => [name, value])),
    envFiles: Object.fromEntries(variables.map(({ name, file }) => [name, file])),
    containers: firstOfEach(containers, ({ file, name }) => `${file} ${name}`),
    steps: [...chosen.flatMap(({ before }) => before), ...travis.flatMap(({ steps }) => steps)],
    testSteps: chosen.flatMap(({ testSteps }) => testSteps).slice(0, MAX_TEST_STEPS),
    checks: checksOf(jobs),
    notes: [...documents.malformed].map(
      (path) =>
        `${path} could not be parsed, so it was not read. Correct it, or put what the tests need from it in .github/agent.yml.`,
    ),
  };
}

/** All of Copilot's set-up comes before the tests. */
function asTestJob(job: Job): TestJob {
  return { ...job, subject: '.', env: portable(job.steps[0]?.env ?? {}), before: job.steps, testSteps: [] };
}

/** Takes each runtime's versions from the first list that names it. */
function firstToName(lists: readonly (readonly Requirement[])[]): Requirement[] {
  const kept = lists.flatMap((list) =>
    list.filter(({ runtime }) => list === lists.find((other) => other.some((it) => it.runtime === runtime))),
  );
  return firstOfEach(kept, ({ runtime, version }) => `${runtime} ${version}`);
}

function firstOfEach<T>(items: readonly T[], keyOf: (item: T) => string): T[] {
  return [...Map.groupBy(items, keyOf).values()].flatMap((group) => group.slice(0, 1));
}
