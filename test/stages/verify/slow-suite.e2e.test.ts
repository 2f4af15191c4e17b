import { calculator, FIXED_SUM, NEW_TEST, NEW_TEST_TEXT, nodeTests, SUM } from '../../support/fixtures/calculator.ts';
import { longTest } from '../../support/long.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
/** Every suite is slow by this setting. */
const settings = { limits: { slow_suite_seconds: 0.001, mutation_seconds: 0 } };
const passing = (name) => nodeTests('', { [name]: 'assert.ok(true)' });

longTest('a test that only the whole suite shows to be broken is among the first to run from then on', async () => {
  const files = {
    'src/half.js': "import { sum } from './sum.js';\nexport const half = (n) => sum([0, n / 2]);\n",
    'test/half.test.js': nodeTests("import { half } from '../src/half.js';", { halves: 'assert.equal(half(4), 2)' }),
    'test/far.test.js': nodeTests("const { sum } = await import(['..', 'src', 'sum.js'].join('/'));", {
      'keeps fractions': 'assert.equal(sum([0, 0.5]), 0.5)',
    }),
    'test/rest.test.js': nodeTests('', { a: '', b: '', c: '', 'always fails': 'assert.fail()' }),
  };
  const task = await begin({ kind: 'revise', files, settings, head: { [NEW_TEST]: NEW_TEST_TEXT } });
  const verify = async (source) => (await task.propose({ [SUM]: source })).run('verify');
  const whole = ({ output }) => {
    task.state.candidate.provisional = output;
    return task.run('suite');
  };
  const rounding = FIXED_SUM.replace('return acc', 'return Math.round(acc)');

  const first = await verify(rounding);
  expect(first.output).toMatchObject({
    extent: 'provisional',
    command: `node --test ${NEW_TEST} test/half.test.js test/sum.test.js`,
  });
  expect((await whole(first)).failure.tests).toEqual(['keeps fractions']);
  expect((await verify(rounding)).failure.tests).toEqual(['keeps fractions']);
  expect((await whole(await verify(FIXED_SUM))).output).toMatchObject({
    proof: { status: 'proven' },
    rules: { length: 3 },
    extent: 'all',
    passed: 9,
    failingOnBase: ['always fails'],
  });
});

longTest(
  'a line that an old test needs is not listed as unneeded, if that test shares a file with the new one',
  async () => {
    const source =
      '/** Adds up a list of numbers. */\nexport function sum(numbers) {\n  if (numbers.length === 0) return 0;\n  return numbers.reduce((a, b) => a + b);\n}\n';
    const tests = `${calculator.files['test/sum.test.js']}test('first', () => assert.equal(sum([1]), 1));\n`;
    const task = await begin({
      kind: 'revise',
      settings: { limits: { slow_suite_seconds: 0.001, mutation_seconds: 600 } },
      files: { 'test/greet.test.js': nodeTests('', { a: '', b: '', c: '' }) },
    });
    const { output } = await (await task.propose({ [SUM]: source, 'test/sum.test.js': tests })).run('verify');

    expect(output).toMatchObject({ extent: 'provisional', unguarded: [] });
    expect(output.mutation.tried).toBeGreaterThan(0);
  },
);

describe('in a monorepo', () => {
  const workspace = (name, code = '') => ({
    [`packages/${name}/package.json`]: JSON.stringify({ name: `@acme/${name}`, scripts: { test: 'node --test' } }),
    [`packages/${name}/index.js`]: code,
    [`packages/${name}/index.test.mjs`]: passing(`${name} works`),
  });
  const files = {
    ...Object.fromEntries(
      Object.keys(calculator.files).flatMap((path) => (/^(src|test)\//.test(path) ? [[path, null]] : [])),
    ),
    'package.json': JSON.stringify({ workspaces: ['packages/*'], scripts: { test: 'npm test --workspaces' } }),
    'package-lock.json': null,
    ...workspace('money'),
    ...workspace('cart', "require('@acme/money');"),
    ...workspace('shop', "require('../cart/index.js');"),
    ...workspace('blog', '// It is about money.'),
  };
  const withRoot = (more) => ({ 'package.json': JSON.stringify({ ...JSON.parse(files['package.json']), ...more }) });
  const MONEY = { 'packages/money/index.js': '// Changed.\n' };
  async function evidenceOf(edits, more = {}) {
    const task = await begin({ kind: 'review', files: { ...files, ...more }, settings });
    return (await (await task.propose(edits)).run('verify')).output;
  }

  test('only the workspaces that name a changed one, directly or not, are tested', async () => {
    const ownName = withRoot({ devDependencies: { '@acme/money': 'file:packages/money' } });
    expect(await evidenceOf(MONEY, ownName)).toMatchObject({ passed: 3, removed: [], leftOut: ['packages/blog'] });
  });

  longTest.each([
    ['a changed file is outside them', { ...MONEY, 'setup.js': '' }, {}],
    ['an alias may lead to the change', MONEY, { 'jsconfig.json': '{ "paths": { "~m": ["packages/money"] } }' }],
    ['the root has another name for it', MONEY, withRoot({ devDependencies: { cash: 'file:packages/money' } })],
    ['the root has an alias of its name', MONEY, withRoot({ config: { cash: 'workspace:@acme/money@*' } })],
    ['another imports it by its folder', MONEY, { 'packages/blog/a.js': "import '~/money';" }],
  ])('all are tested when %s', async (_, edits, more) => {
    const { passed, leftOut } = await evidenceOf(edits, more);
    expect([passed, leftOut]).toEqual([4, undefined]);
  });
});

describe('among separate projects', () => {
  const project = (name, code = '') => ({
    [`${name}/package.json`]: JSON.stringify({ name, scripts: { test: 'node --test' } }),
    [`${name}/index.js`]: code,
    [`${name}/index.test.mjs`]: passing(`${name} works`),
  });
  const files = {
    'package.json': null,
    'package-lock.json': null,
    ...project('money'),
    ...project('cart', "require('../money');"),
    ...project('blog'),
  };
  async function evidenceOf(blog, more = {}) {
    const projects = [{ path: 'money' }, { path: 'cart' }, { path: 'blog', ...blog }];
    const task = await begin({ kind: 'review', files: { ...files, ...more }, settings: { ...settings, projects } });
    return (await (await task.propose({ 'money/index.js': '// Changed.\n' })).run('verify')).output;
  }

  longTest('only those that reach the changed one are tested', async () => {
    expect(await evidenceOf({})).toMatchObject({ passed: 2, removed: [], leftOut: ['blog'] });
  });

  longTest.each([
    ['a setting leads out of its folder', { before_test: 'cp ../m*/index.js copy.js' }, {}],
    ['a manifest above them may join them', {}, { 'package.json': '{ "workspaces": ["*"] }' }],
  ])('all are tested if %s', async (_, blog, more) => {
    const { passed, leftOut } = await evidenceOf(blog, more);
    expect([passed, leftOut]).toEqual([3, undefined]);
  });
});
