import { globSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { encode } from 'gpt-tokenizer/encoding/o200k_base';
import { calculator, SUM } from '../../test/support/fixtures/calculator.ts';
import { bash, call, edit, read, submit } from '../../test/support/model/steps.ts';
import type { Story } from '../../test/support/story/story.ts';
import { withStory } from '../with-story.ts';
import type { Figure, Setting } from './measure.ts';
import { pullsOpened } from './tasks.ts';

const MIN_PERCENT = 85;
const TURNS = 20;
const FILES_READ = 9;
const SOURCE = join(import.meta.dirname, '../../src');

export async function prefix({ databaseServer }: Setting): Promise<Figure[]> {
  const percent = await withStory({ databaseServer }, repeatedPercent);
  return [
    {
      name: "The coder's input that repeats the previous request's prefix",
      unit: '%',
      value: percent,
      target: `${MIN_PERCENT}% or more`,
      isMet: percent >= MIN_PERCENT,
    },
  ];
}

/** The first request repeats nothing, and counts in the whole. */
async function repeatedPercent(story: Story): Promise<number> {
  const { github, model } = story;
  const files = largestSources();
  model.on('reproduce', calculator.reproduce).on('code', turns(Object.keys(files)));
  await pullsOpened(story, [github.createRepo({ files }).askForFix()]);

  const requests: number[][] = model.requests
    .filter(({ stage }) => stage === 'code')
    .map(({ body }) => [body.tools, ...body.messages].flatMap((part) => encode(JSON.stringify(part))));
  if (requests.length !== TURNS) throw new Error(`The coder took ${requests.length} turns, and not ${TURNS}.`);
  console.error(`  requests grew from ${requests[0]?.length} to ${requests.at(-1)?.length} tokens`);
  const repeated = requests.map((tokens, i) => sharedLength(tokens, requests[i - 1] ?? []));
  return (100 * sum(repeated)) / sum(requests.map(({ length }) => length));
}

/** Real code for the coder to read: the largest files of Redgreen itself. */
function largestSources(): Record<string, string> {
  const files = globSync('**/*.ts', { cwd: SOURCE }).map((path) => ({
    path: `lib/${path}`,
    text: readFileSync(join(SOURCE, path), 'utf8'),
  }));
  const largest = files.sort((a, b) => b.text.length - a.text.length).slice(0, FILES_READ);
  return Object.fromEntries(largest.map(({ path, text }) => [path, text]));
}

/** Reading goes on until late, since a late result is repeated least. */
function turns(paths: readonly string[]): unknown[] {
  const others = [
    call('search', { pattern: 'async ' }),
    bash('node --test'),
    call('search', { pattern: 'export (function|class|interface)' }),
    edit(SUM, 'let acc = 0', 'let acc = 0.0'),
    bash('node --test --test-reporter=tap'),
    call('search', { pattern: 'throw new', path: 'lib' }),
    edit(SUM, 'let acc = 0.0', 'let acc = 0'),
    edit(SUM, 'let i = 1', 'let i = 0'),
    bash('node --test --test-reporter=spec'),
  ];
  return [...paths.flatMap((path, i) => [read(path), others[i]]), bash(`git diff -- ${SUM}`), submit({})];
}

function sharedLength(tokens: readonly number[], previous: readonly number[]): number {
  const first = tokens.findIndex((token, i) => token !== previous[i]);
  return first === -1 ? tokens.length : first;
}

const sum = (values: readonly number[]): number => values.reduce((total, value) => total + value, 0);
