// `npm run bench -- production [name...] [--quick]`. The table goes to standard output, and each round to standard error.
import { availableParallelism, loadavg } from 'node:os';
import { Cluster } from '../postgres.ts';
import { footprint } from './footprint.ts';
import { irrelevant } from './irrelevant.ts';
import { latency, latencyApart, latencyOnPostgres } from './latency.ts';
import { type Figure, type Measure, shown } from './measure.ts';
import { memory } from './memory.ts';
import { prefix } from './prefix.ts';
import { pullRequest } from './pull-request.ts';
import { scaling } from './scaling.ts';
import { stored } from './stored.ts';

const MEASURES = new Map<string, Measure>(
  Object.entries({
    stored,
    irrelevant,
    latency,
    'latency-postgres': latencyOnPostgres,
    'latency-apart': latencyApart,
    'pull-request': pullRequest,
    scaling,
    prefix,
    memory,
    footprint,
  }),
);

export async function run(args: string[]): Promise<boolean> {
  const names = args.filter((arg) => arg !== '--quick');
  const unknown = names.find((name) => !MEASURES.has(name));
  if (unknown !== undefined) {
    console.error(`There is no measure "${unknown}". There are: ${[...MEASURES.keys()].join(', ')}.`);
    return false;
  }

  console.error(`${availableParallelism()} cores, at a load of ${loadavg()[0]?.toFixed(1)} before the start`);
  await using cluster = await Cluster.create();
  const figures: Figure[] = [];
  for (const [name, measure] of MEASURES) {
    if (names.length > 0 && !names.includes(name)) continue;
    console.error(name);
    const found = await measure({ databaseServer: cluster.url, isQuick: args.includes('--quick') });
    console.error(found.map(row).join('\n'));
    figures.push(...found);
  }
  console.log('\n| Measure | Measured | Baseline | Ratio | Target |\n| --- | --- | --- | --- | --- |');
  console.log(figures.map(row).join('\n'));
  return figures.every(({ isMet }) => isMet);
}

function row({ name, unit, value, baseline, target, isMet }: Figure): string {
  const comparison = baseline
    ? [`${baseline.name}: ${shown(baseline.value)}${unit}`, (value / baseline.value).toFixed(2)]
    : ['', ''];
  return `| ${[name, shown(value) + unit, ...comparison, isMet ? target : `${target}: **missed**`].join(' | ')} |`;
}
