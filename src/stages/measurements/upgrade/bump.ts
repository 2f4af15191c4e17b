// What moving the packages breaks, with no other change.
import type { ProofContext } from '../../../core/runner/stage.ts';
import type { Finding } from '../../../core/task/evidence.ts';
import type { MovedPackage } from '../../../core/task/measurements/upgrade.ts';
import type { Reproduction } from '../../../core/task/outcome.ts';
import { pinsOf } from '../../../core/task/state.ts';
import type { TestResult } from '../../../core/task/test-run.ts';
import { count, headAndTail, paragraphs } from '../../../lib/format.ts';
import { newVersions } from '../../../messages/measurements/upgrade.ts';
import { runAnalysers } from '../../quality/stage.ts';
import { withoutLibraryFrames } from '../../shared/sections.ts';
import { compare } from '../../shared/test-results.ts';

const MAX_OUTPUT_CHARS = 12_000;
const MAX_EXAMPLES = 4;
const ERROR_LINE = /(?:Error|Exception)\b ?:/;
const MAX_NAMES_IN_TITLE = 3;

interface Breakage {
  readonly what: string;
  readonly output: string;
}

export async function measureBump(
  context: ProofContext,
  tree: string,
  folder: string,
  packages: MovedPackage[],
): Promise<Reproduction> {
  const { base } = pinsOf(context.state);
  const { testCommand, analysers } = await context.checkouts.project(base);
  const reports = await runAnalysers(context, tree);
  const breakages = [
    ...(testCommand === null ? [] : await brokenTests(context, tree)),
    ...reports.flatMap(({ command, findings }) =>
      findings.length > 0 ? { what: `\`${command}\``, output: `${command}\n${describeFindings(findings)}` } : [],
    ),
  ];
  const output = paragraphs(...breakages.map((it) => headAndTail(it.output, MAX_OUTPUT_CHARS / breakages.length)));
  const red = { folder, packages, broken: breakages.map(({ what }) => what), output };
  const command = testCommand ?? analysers[0]?.command ?? '';
  const measurement = { kind: 'upgrade' as const, base, command, files: [], red, green: null };
  const summary = `The package manager moved to ${newVersions(packages)}. No code had to change.`;
  return {
    status: 'measured',
    tree,
    measurement,
    ...(breakages.length === 0 && { change: { title: titleOf(packages), summary } }),
  };
}

/** A suite that outlasts the time limit on the base commit is left to the `verify` stage. */
async function brokenTests({ checkouts, state }: ProofContext, tree: string): Promise<Breakage[]> {
  const baseline = await checkouts.baseline(pinsOf(state).base);
  if (baseline.exitCode === null) return [];
  const run = await checkouts.baseline(tree);
  const { broken, unloaded } = compare(baseline, run);
  const breakages = [
    ...(unloaded.length > 0
      ? [
          {
            what: `the loading of ${count(unloaded.length, 'test file')}`,
            output: examplesOf(unloaded.map((failure) => ({ name: failure.file ?? 'A test file', failure }))),
          },
        ]
      : []),
    ...(broken.length > 0 ? [{ what: count(broken.length, 'test'), output: examplesOf(broken) }] : []),
  ];
  const failsAsWhole =
    run.exitCode === null ||
    (run.exitCode !== 0 && baseline.exitCode === 0) ||
    (run.incomplete && !baseline.incomplete);
  return breakages.length === 0 && failsAsWhole ? [{ what: `\`${run.command}\``, output: run.output }] : breakages;
}

/** One cause usually breaks many tests, so each kind of failure is shown once. */
function examplesOf(failures: readonly Pick<TestResult, 'name' | 'failure'>[]): string {
  const messages = failures.map(({ name, failure }) => ({ name, text: withoutLibraryFrames(failure?.message ?? '') }));
  const kinds = Map.groupBy(
    messages,
    ({ text }) =>
      text
        .split('\n')
        .findLast((line) => ERROR_LINE.test(line))
        ?.trim() ?? text,
  );
  const examples = [...kinds.values()].slice(0, MAX_EXAMPLES).map(([first, ...alike]) => {
    const more = alike.length > 0 ? ` (and ${alike.length} more like it)` : '';
    return `${first?.name}${more}\n${headAndTail(first?.text ?? '', MAX_OUTPUT_CHARS / MAX_EXAMPLES)}`;
  });
  return paragraphs(...examples);
}

export function describeFindings(findings: readonly Finding[]): string {
  return findings
    .map(({ path, line, title, detail }) => (path ? `${path}:${line}: ${title}` : `${title}\n${detail}`))
    .join('\n');
}

function titleOf(packages: readonly MovedPackage[]): string {
  return packages.length > MAX_NAMES_IN_TITLE
    ? `Upgrade ${packages[0]?.name} and ${count(packages.length - 1, 'other package')}`
    : `Upgrade ${packages.map(({ name, to }) => `${name} to ${to}`).join(', ')}`;
}
