import { join } from 'node:path';
import { readChoices, readIssues, requirePrices, resolveCommit } from '../../src/cli/replay.ts';
import { readModelCatalog } from '../../src/config/models.ts';
import { Git } from '../../src/workspace/git.ts';
import { Repository, scratchFolder } from '../workspace/repository.ts';

const [repository, dir] = [new Repository(), scratchFolder()];
const [, fix] = [repository.commit({ a: '1' }), repository.commit({ a: '2' })];

test.each([
  [['HEAD'], { count: '2' }, 'not both'],
  [[], { count: '0' }, '--count must'],
  [[], { learnings: 'yes' }, 'on, off or both'],
  [[], { maxUsd: '$5' }, '--max-usd must'],
  [[], { maxTokens: '' }, '--max-tokens must'],
  [[], { model: ['a,'] }, '--model needs'],
])('%j with %j is refused', (named, options, words) => {
  expect(() => readChoices(named, { learnings: 'on', ...options })).toThrow(words);
});

test('a cap in dollars needs a price', () => {
  const catalog = readModelCatalog({ AGENT_MODEL: 'free', OPENAI_BASE_URL: 'http://127.0.0.1:9/v1' });
  expect(() => requirePrices(catalog, [], [])).toThrow('needs the price of free');
});

test.each([
  ['nowhere', 'not one commit'],
  ['--all', 'not one commit'],
  ['HEAD^..HEAD', 'not one commit'],
  ['HEAD^', 'no parent'],
])('%s is refused as a commit to replay', async (name, words) => {
  await expect(resolveCommit(new Git(repository.url), name)).rejects.toThrow(words);
});

test('a folder with no issue in it is refused', async () => {
  await expect(readIssues(join(dir, 'missing'), [fix])).rejects.toThrow('holds no issue text');
});
