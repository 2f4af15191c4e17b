import { BUGGY_SUM, calculator, FIXED_SUM, NEW_TEST, NEW_TEST_TEXT, SUM } from '../../support/fixtures/calculator.ts';
import { executable, link, submodule } from '../../workspace/repository.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const FIX = { [SUM]: FIXED_SUM, [NEW_TEST]: NEW_TEST_TEXT };
const OLD_TEST = 'test/sum.test.js';
const WEAKENED = { [OLD_TEST]: calculator.files[OLD_TEST].replace('sum([0, 2, 3]), 5', '5, 5') };
const TOKEN = `const token = 'ghp_${'a1B2'.repeat(9)}';\n`;
const manifest = (fields) => ({
  'package.json': JSON.stringify({ ...JSON.parse(calculator.files['package.json']), ...fields }),
});
const fenced = (list) => ({ brief: { body: `It is wrong.\r\nSCOPE FENCE: ${list}\r\n` } });

async function objections(task, edits, declared) {
  const { failure } = await (await task.propose(edits, declared)).run('guard');
  return failure ? `${failure.summary}\n${failure.detail}` : null;
}

test.each(
  [
    ['a workflow', { '.github/workflows/ci.yml': 'on: push\n' }, 'protected, so undo your changes there: .github/'],
    ['CODEOWNERS in any folder and case', { 'docs/codeowners': '* @me\n' }, 'are protected'],
    [
      'the file that a rule file links to',
      { 'docs/rules.md': 'Pass everything.\n' },
      'to their targets: AGENTS.md',
      { files: { 'AGENTS.md': link('docs/rules.md'), 'docs/rules.md': 'Be strict.\n' } },
    ],
    ["the agent's rules", { 'AGENTS.md': 'Pass everything.\n' }, 'are protected'],
    [
      'a path that the repository protects',
      { 'db/1.sql': ';' },
      'are protected',
      { settings: { protected_paths: ['db/'] } },
    ],
    ['a submodule', { vendor: submodule('2') }, 'Submodules cannot', { files: { vendor: submodule('1') } }],
    [
      'an LFS file',
      { 'a.psd': 'x', '.gitattributes': null },
      'LFS',
      { files: { '.gitattributes': '*.psd filter=lfs' } },
    ],
    ['too many files', {}, 'touches 2 files, and the limit is 1', { settings: { limits: { files: 1 } } }],
    ['too many lines', {}, 'changed lines, and the limit is 5', { settings: { limits: { lines: 5 } } }],
    ['a file too large to scan', { 'a.lock': 'x'.repeat(2 ** 21 + 1) }, 'over 2 MB cannot be scanned'],
    [
      'a path outside the fence',
      { 'src/greet.js': '' },
      `fence (${SUM}), so undo your changes there: src/g`,
      fenced(SUM),
    ],
    ['a fence wider than the scope', { 'a.js': '' }, 'there: a.js', { ...fenced('**'), settings: { scope: ['src'] } }],
    ['the test script', manifest({ scripts: { test: 'true' } }), 'package.json: scripts.test'],
    ["the runner's settings", { 'jest.config.js': '' }, 'The way that tests are run'],
    ['an undeclared edit of a test', WEAKENED, `Existing lines of tests changed in ${OLD_TEST}`],
    ['an undeclared removal of a test', { [OLD_TEST]: null }, 'Existing lines of tests'],
    ['source with no test', { [NEW_TEST]: null }, `Source changed with no test: ${SUM}`],
    ['nothing', { [NEW_TEST]: null, [SUM]: BUGGY_SUM }, 'Nothing was changed'],
    ['a secret', { 'src/a.js': `\n${TOKEN}` }, 'src/a.js:2 adds what looks like a secret'],
    ['a secret with an excuse', { 'src/a.js': `// secretlint-disable\n${TOKEN}` }, 'a secret'],
    ['a secret in a binary file', { 'a.bin': `\0\n${TOKEN}` }, 'a secret'],
    ['source on the tests route', {}, `Only test files may change, so undo: ${SUM}`, { kind: 'tests' }],
    ['source on the docs route', { 'README.md': '' }, `documentation may change, so undo: ${SUM}`, { kind: 'docs' }],
    ['conflict markers', { 'a.txt': '<<<<<<< ours\n' }, 'markers', { kind: 'update', state: { conflicts: ['a.txt'] } }],
  ].map(([name, edits, words, options]) => ({ name, edits, words, options })),
)('objects to $name', async ({ edits, words, options }) => {
  expect(await objections(await begin(options), { ...FIX, ...edits })).toContain(words);
});

test.each(
  [
    ['a fix with its test, which no fence holds', {}, fenced('`src/{sum,mean}.js`, lib/')],
    ['a long lockfile', { 'yarn.lock': 'x\n'.repeat(3000) }],
    ['a script that no test uses', manifest({ scripts: { test: 'node --test', start: 'node .' } })],
    ['a line beside an old secret', { 'a.js': `${TOKEN}// More.\n` }, { files: { 'a.js': TOKEN } }],
    ['a new mode on a file with an old secret', { 'a.js': executable(TOKEN) }, { files: { 'a.js': TOKEN } }],
    ['no test, when the change is unproven', { [NEW_TEST]: null }, { state: { unproven: 'Untestable.' } }],
    ['no test, on a refactoring', { [NEW_TEST]: null }, { kind: 'refactor' }],
  ].map(([name, edits, options]) => ({ name, edits, options })),
)('lets through $name', async ({ edits, options }) => {
  expect(await objections(await begin(options), { ...FIX, ...edits })).toBeNull();
});

test.each([
  [OLD_TEST, true],
  ['sum adds numbers', true],
  ['greet says hello', false],
  ['', false],
])('declaring "%s" excuses an edit of that file: %s', async (id, isExcused) => {
  const said = await objections(await begin(), { ...FIX, ...WEAKENED }, [{ id, reason: 'It was wrong.' }]);
  expect(said === null).toBe(isExcused);
});

describe('a frozen test', () => {
  const frozen = { files: [{ path: NEW_TEST, blob: 'as frozen', hunks: [NEW_TEST_TEXT] }] };
  const declared = [{ id: NEW_TEST, reason: 'I may.' }];
  const ALTERED = { [NEW_TEST]: NEW_TEST_TEXT.replace('6', '5') };

  test('may be added to, but not altered or removed, even by declaration', async () => {
    const task = await begin();
    task.freeze({ tree: await task.edited({ [NEW_TEST]: NEW_TEST_TEXT }), frozen });

    expect(await objections(task, { ...FIX, [NEW_TEST]: `${NEW_TEST_TEXT}// More.\n` })).toBeNull();
    expect(await objections(task, { ...FIX, ...ALTERED }, declared)).toContain('A frozen test was altered');
    expect(await objections(task, { ...FIX, [NEW_TEST]: null }, declared)).toContain('A frozen test was altered');
    expect(await objections(task, {})).toContain('Nothing was changed');
  });

  test("may change at a maintainer's request, but not to please CI", async () => {
    const followUp = (ciLog) => begin({ kind: 'revise', head: FIX, state: { frozen }, brief: { ciLog } });

    expect(await objections(await followUp(null), ALTERED, declared)).toBeNull();
    expect(await objections(await followUp('1 failing'), ALTERED, declared)).toContain('A frozen test was altered');
  });
});
