import type { Limits } from '../core/task/settings.ts';
import type { TestRun } from '../core/task/test-run.ts';
import { count } from '../messages/text.ts';
import type { Diagnosis } from '../store/readiness-types.ts';

const MAX_NAMED = 10;
/** A task that succeeds at once runs the suite twice, and each further attempt once or twice more. */
const RUNS_PER_TASK = 4;
const NAME_THE_COMMAND = ['# test: <the command that runs your tests>'];

/** What a run of the whole suite on the base commit means for the tasks to come. */
export function diagnoseTests(run: TestRun, seconds: number, limits: Limits): Diagnosis[] {
  if (run.exitCode === null) return [tooSlow(run, limits)];
  return [overall(run, seconds), ...failing(run), ...budget(seconds, limits)];
}

function tooSlow({ command }: TestRun, { command_seconds: limit }: Limits): Diagnosis {
  return {
    subject: 'Tests',
    status: 'warning',
    finding: `\`${command}\` did not end within ${limit} s, so tasks would run only the affected tests.`,
    cure: 'If it is slow rather than stuck, raise `limits.command_seconds`.',
    settings: [`limits.command_seconds: ${Math.ceil(limit * 2)}`],
  };
}

function overall({ command, level, exitCode, tests, incomplete, output }: TestRun, seconds: number): Diagnosis {
  const subject = 'Tests';
  if (incomplete !== null) {
    const [fault, ...printed] = incomplete.split('\n');
    return {
      subject,
      status: 'problem',
      finding: `The test results are incomplete, so no change could pass. ${fault}`,
      detail: printed.join('\n'),
      cure: 'Fix what the output names, or give a command that works in `test`.',
      settings: NAME_THE_COMMAND,
    };
  }
  const ran = `\`${command}\` took ${Math.round(seconds)} s`;
  const passed = tests.filter(({ status }) => status === 'passed').length;
  if (passed > 0) return { subject, status: 'ok', finding: `${ran}: ${count(passed, 'test')} passed.` };
  if (level === 'suite' && exitCode === 0) {
    return {
      subject,
      status: 'warning',
      finding: `${ran} and passed, but gives only an exit code, so proof would be suite-level.`,
      cure: 'Have it write JUnit XML, and name the file in `test_report`.',
      settings: ['# test_report: <the JUnit file that the tests write>'],
    };
  }
  if (exitCode === 0) {
    return {
      subject,
      status: 'warning',
      finding: `${ran}, and found no tests.`,
      cure: 'If there are some, name the command in `test`.',
      settings: NAME_THE_COMMAND,
    };
  }
  return {
    subject,
    status: 'problem',
    finding: `${ran} and exited with ${exitCode}, with no test seen to pass.`,
    detail: output,
    cure: 'Mend what the output names, or give the commands that work in `setup`, `build` and `test`.',
    settings: NAME_THE_COMMAND,
  };
}

function failing({ tests, loadFailures }: TestRun): Diagnosis[] {
  const failures = [
    ...tests.flatMap(({ name, failure }) => (failure ? [{ name, ...failure }] : [])),
    ...loadFailures.flatMap(({ file, ...failure }) => (file ? [{ name: `${file} does not load`, ...failure }] : [])),
  ];
  const group = (isEnvironment: boolean, subject: string, cure: string): Diagnosis[] => {
    const members = failures.filter(({ type }) => (type === 'environment') === isEnvironment);
    const detail = members
      .slice(0, MAX_NAMED)
      .map(({ name, message }) => `${name}: ${message.split('\n', 1)[0]}`)
      .join('\n');
    return members.length > 0
      ? [
          {
            subject,
            status: 'warning',
            finding: `${count(members.length, 'test')}, which can vouch for no change.`,
            detail,
            cure,
          },
        ]
      : [];
  };
  return [
    ...group(false, 'Failing on base', 'Tasks report them and go on. Mend them to have them count.'),
    ...group(true, 'Cannot run in the sandbox', 'Tests have no network. Start what they need with `services`.'),
  ];
}

function budget(seconds: number, { minutes }: Limits): Diagnosis[] {
  const needed = (seconds * RUNS_PER_TASK) / 60;
  if (needed < minutes / 2) return [];
  return [
    {
      subject: 'Time',
      status: 'warning',
      finding: `Test runs alone would take about ${Math.round(needed)} of a task's ${minutes} minutes.`,
      cure: 'Raise `limits.minutes`.',
      settings: [`limits.minutes: ${Math.ceil(needed * 3)}`],
    },
  ];
}
