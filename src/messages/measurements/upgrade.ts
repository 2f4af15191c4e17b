import type { Measurement } from '../../core/task/measurements/index.ts';
import type { Loading, MovedPackage, Sample } from '../../core/task/measurements/upgrade.ts';
import { count } from '../../lib/format.ts';
import type { MeasurementText } from './text.ts';

const and = new Intl.ListFormat('en-GB');

export function describeUpgrade({ command, red, green }: Measurement<'upgrade'>): MeasurementText {
  const packages = green?.packages ?? [];
  const old = and.format(red.packages.map(({ name, from }) => `\`${name}\` is at ${and.format(from)}`));
  const effect = red.broken.length > 0 ? `breaks ${and.format(red.broken)}` : 'breaks nothing';
  const tools = and.format(green?.tools.map((tool) => `\`${tool}\``) ?? []);
  return {
    title: packages.some(isLoaded) || !green ? 'The tests pass with the new version' : 'Upgraded, and nothing breaks',
    red: `${old}. Moving to ${newVersions(red.packages)}, with no other change, ${effect}.`,
    output: red.output,
    green:
      green &&
      `A fresh checkout installs ${newVersions(packages)}. No test of \`${command}\` breaks${tools && `, and there is no new error from ${tools}`}.`,
    notes: green ? [...packages.map((it) => describeLoading(it.name, it.loading)), describeOthers(green.others)] : [],
    gaps: [
      ...packages
        .filter((it) => !isLoaded(it))
        .map(({ name }) => `How the new \`${name}\` behaves. No test was seen to load it.`),
      ...(green?.packages ?? red.packages)
        .filter(({ older }) => older.length > 0)
        .map(
          ({ name, older }) =>
            `Other copies of \`${name}\`. It is still installed at ${and.format(older)} too, for whatever asks for that.`,
        ),
      ...packages
        .filter(({ substitutions }) => substitutions.total > 0)
        .map(({ name, substitutions }) => `Whether these still suit the new \`${name}\`: ${listed(substitutions)}.`),
    ],
  };
}

export function newVersions(packages: readonly MovedPackage[]): string {
  return and.format(packages.map(({ name, to }) => `\`${name}\` ${to}`));
}

function isLoaded({ loading }: { readonly loading: Loading }): boolean {
  return loading.by === 'tests' || loading.by === 'run';
}

function describeLoading(name: string, loading: Loading): string {
  switch (loading.by) {
    case 'tests': {
      const files = loading.files.total > 0 ? `, in ${listed(loading.files)}` : '';
      return `\`${name}\` is loaded by ${count(loading.tests, 'test')}${files}.`;
    }
    case 'run':
      return `The test run as a whole needs \`${name}\`: no test passes when it cannot be loaded.`;
    case 'none':
      return `No test loads \`${name}\`: they all pass when it cannot be loaded.`;
    case 'unknown':
      return `Redgreen could not see which tests load \`${name}\`.`;
  }
}

function describeOthers(others: Sample): string {
  return others.total > 0
    ? `${count(others.total, 'other package')} moved: ${listed(others)}.`
    : 'No other package moved.';
}

function listed({ first, total }: Sample): string {
  return and.format([
    ...first.map((it) => `\`${it}\``),
    ...(total > first.length ? [`${total - first.length} more`] : []),
  ]);
}
