// Picks the jobs that run a repository's ordinary tests, and reads how they run them.
import { isRedirecting } from '../../languages/variables.ts';
import type { Variables } from './documents.ts';
import { isKnown } from './expressions.ts';
import type { TestStep } from './facts.ts';
import { linesOf, testToolOf } from './scripts.ts';
import type { Job, JobStep } from './workflows.ts';

const MAX_VALUE_CHARS = 2000;
const SPECIAL =
  /e2e|end.to.end|integration|acceptance|playwright|cypress|browser|smoke|bench|fuzz|nightly|canary|downstream|example|\bdocs?\b|miri|sanitiz|wasm|codeql/i;
const SPECIAL_COMMAND = /e2e|integration|acceptance|playwright|cypress|browser|smoke/i;
const NAMES_TESTS = /(?:\b|_)(?:unit)?test(?:s|ing)?(?:\b|_)/i;
/** These choose a compiler, make warnings fatal, change what a runner prints or selects, or belong to CI's own tools. */
const FOR_CI_ONLY =
  /^(?:CI|CC|CXX|TERM|LANG|LC_\w+|USER|DISPLAY|DEBUG_COLORS|NODE_V8_COVERAGE|\w*(?:FLAGS|_OPTS|COLORS?)|CLICOLOR\w*|\w+_VERSION|GO(?:OS|ARCH|ARM|EXPERIMENT|111MODULE|WORK)|PYTHON\w*|(?:TOX|NOX)\w*|(?:GITHUB|GH|ACTIONS|RUNNER|CODECOV|COVERALLS|COVERAGE|SONAR|DOCKER|TURBO|NX|PYTEST|JEST|MOCHA|VITEST|CGO|CMAKE|CTEST|RUST|SCCACHE|CCACHE|LLVM)_\w+)$/i;
/** A path on CI's machine, or a variable that only a shell would replace. */
const NOT_PORTABLE = /^~|\/(?:home\/runner|github\/workspace|opt|usr)\/|\$\{?[A-Z_]{3}|\0/;

export interface TestJob extends Job {
  /** Its folder and family of tools. Jobs that share these are variants of one another. */
  readonly subject: string;
  readonly env: Variables;
  readonly before: readonly JobStep[];
  readonly testSteps: readonly TestStep[];
}

/** For each subject, returns the jobs that are likeliest to run its ordinary tests. */
export function findTestJobs(jobs: readonly Job[]): TestJob[] {
  const recognised = jobs.flatMap(asTestJob);
  const all = recognised.some((job) => rankOf(job) === 0) ? recognised : [...recognised, ...jobs.flatMap(byStepName)];
  const best = Math.min(...all.map(rankOf));
  // The sort is stable, so the first combination of a matrix stays first.
  return all
    .filter((job) => rankOf(job) === best)
    .toSorted((a, b) => Number(NAMES_TESTS.test(b.title)) - Number(NAMES_TESTS.test(a.title)));
}

/** Keeps the variables that mean the same in a sandbox as in CI. */
export function portable(env: Variables): Variables {
  const isPortable = ([name, value]: [string, string]): boolean =>
    /^[A-Za-z_]\w{0,99}$/.test(name) &&
    !isRedirecting(name) &&
    !FOR_CI_ONLY.test(name) &&
    value.length <= MAX_VALUE_CHARS &&
    isKnown(value) &&
    !NOT_PORTABLE.test(value);
  return Object.fromEntries(Object.entries(env).filter(isPortable));
}

function rankOf({ trigger, title, testSteps }: TestJob): number {
  const isSpecial = SPECIAL.test(title) && !/unit/i.test(title);
  const runsOnlySpecial = testSteps.length > 0 && testSteps.every(({ command }) => SPECIAL_COMMAND.test(command));
  return (trigger === 'other' ? 2 : 0) + Number(isSpecial || runsOnlySpecial);
}

function asTestJob(job: Job): TestJob[] {
  const lines = job.steps.flatMap((step) =>
    linesOf(step).map((line) => ({ ...line, step, tool: testToolOf(line.text) })),
  );
  const tests = lines.filter(({ tool }) => tool !== null);
  const main = tests.find(({ text }) => !SPECIAL_COMMAND.test(text)) ?? tests[0];
  if (!main) return [];
  const testSteps = tests
    .filter(({ isPlain, text }) => isPlain && (text === main.text || !SPECIAL_COMMAND.test(text)))
    .map((test) => ({
      file: test.step.file,
      folder: test.folder,
      command: test.text,
      earlier: lines
        .slice(0, lines.indexOf(test))
        .flatMap(({ isPlain, folder, text }) => (isPlain && folder === test.folder ? text : [])),
    }));
  // The step that runs the tests may first start what they need.
  const own = lines.slice(0, lines.indexOf(main)).filter(({ step }) => step === main.step);
  const before = [
    ...job.steps.slice(0, job.steps.indexOf(main.step)),
    ...own.map(({ text, folder }) => ({ ...main.step, run: text, folder })),
  ];
  const env = portable({ ...main.step.env, ...main.env });
  return [{ ...job, subject: `${main.folder} ${main.tool}`, env, before, testSteps }];
}

/** For tests behind a script or an action that says nothing of them. */
function byStepName(job: Job): TestJob[] {
  const step = job.steps.findLast(({ name }) => NAMES_TESTS.test(name) && !/upload|report|result|publish/i.test(name));
  const last = step ?? (NAMES_TESTS.test(job.title) ? job.steps.findLast(({ run }) => run !== null) : undefined);
  if (!last) return [];
  const before = job.steps.slice(0, job.steps.indexOf(last));
  return [{ ...job, subject: last.folder, env: portable(last.env), before, testSteps: [] }];
}
