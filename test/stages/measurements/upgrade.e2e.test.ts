import { afterReproduce } from '../../../src/core/pipeline/reproduction.ts';
import { describeMeasurement } from '../../../src/messages/measurements/index.ts';
import { longTest } from '../../support/long.ts';
import { submit } from '../../support/model/steps.ts';
import { useNpmRegistry } from '../../support/npm-registry.ts';
import { REPOSITORY_PATH } from '../../support/shell.ts';
import { useBench } from '../bench.ts';

const OLD_GREET = `${Array.from({ length: 12 }, (_, i) => `const wordNumber${i} = 'Hello';\n`).join('')}exports.hello = (name) => 'Hello ' + name;\n`;
const registry = await useNpmRegistry({
  'greet@1.0.0': { 'index.js': OLD_GREET, 'index.d.ts': 'export function hello(name: string): string;\n' },
  'greet@2.0.0': { 'index.js': "exports.greet = (name) => 'Hello ' + name;" },
  'greet@2.1.0': {
    'package.json': { dependencies: { deep: '^1.0.0' }, scripts: { postinstall: 'exit 1' } },
    'index.js': "exports.greet = (name) => 'Hello ' + name;",
    'index.d.ts': 'export function greet(name: string): string;\n',
    'CHANGELOG.md': '## 2.1.0\nQuicker.\n## 2.0.0\n`hello` is now `greet`.\n## 1.0.0\nThe first release.\n',
  },
  'greet@3.0.0': { 'package.json': { peerDependencies: { idle: '^1.1.0' } } },
  'idle@1.0.0': { 'package.json': { dependencies: { deep: '^1.0.0' } }, 'index.js': '' },
  'idle@1.1.0': { 'package.json': { dependencies: { deep: '^1.0.0' } }, 'index.js': '' },
  'deep@1.0.0': { 'index.js': '' },
  'deep@1.0.1': { 'index.js': '' },
  'deep@2.0.0': { 'index.js': '' },
});

const manifest = (fields = {}) =>
  JSON.stringify({
    name: 'app',
    scripts: { test: 'node --test' },
    dependencies: { greet: '~1.0.0' },
    devDependencies: { idle: '1.0.0' },
    ...fields,
  });
const lockfile = (idle = '1.0.0') =>
  JSON.stringify({
    lockfileVersion: 3,
    packages: {
      '': { dependencies: { greet: '~1.0.0' }, devDependencies: { idle } },
      'node_modules/greet': { version: '1.0.0' },
      'node_modules/idle': { version: idle, dev: true, dependencies: { deep: '^1.0.0' } },
      'node_modules/deep': { version: '1.0.0', dev: true },
    },
  });
const welcome = (name, from = 'greet') => `exports.welcome = require('${from}').${name};\n`;
const files = {
  '.gitignore': 'node_modules\n',
  'package.json': manifest(),
  'package-lock.json': lockfile(),
  'src/welcome.js': welcome('hello'),
  'test/welcome.test.js':
    "const { welcome } = require('../src/welcome.js');\nrequire('node:test')('welcomes', () => require('node:assert').equal(welcome('Ann'), 'Hello Ann'));\n",
  'test/other.test.js': "require('node:test')('other', () => {});\n",
};
const setUp = useBench(
  { files, issue: { title: 'Upgrade', body: '' } },
  { hostEnv: { ...registry, PATH: REPOSITORY_PATH } },
);

const naming = (name, version) => submit({ status: 'written', summary: 'Found.', packages: [{ name, version }] });

async function bumped(name, version, options = {}) {
  const task = await setUp({ kind: 'upgrade', ...options });
  task.model.on('reproduce', naming(name, version));
  const outcome = await task.run('reproduce');
  expect(outcome).toMatchObject({ output: { status: 'measured' } });
  Object.assign(task.state, afterReproduce(task.state, outcome.output));
  return { task, ...outcome.output };
}

const evidenceOf = async (task) => describeMeasurement((await task.run('verify')).output.proof.measurement);

test('a breaking upgrade goes to the coder with the changelog and the types, and its repair is proven', async () => {
  const { task, tree, change } = await bumped('greet', '2');
  expect(change).toBeUndefined();
  expect(await task.read(tree, 'package.json')).toBe(manifest({ dependencies: { greet: '~2.1.0' } }));
  expect(await task.read(tree, 'package-lock.json')).not.toContain('127.0.0.1');

  task.model.on('code', submit({ status: 'blocked', summary: 'Only the prompt is wanted.' }));
  await task.run('code');
  const [prompt] = task.model.prompts('code');
  expect(prompt).toContain('welcome is not a function');
  expect(prompt).toContain('## 2.0.0\n`hello` is now `greet`.\n\n## 2.1.0\nQuicker.\n</package_changelog>');
  expect(prompt).toContain('-export function hello(name: string): string;\n+export function greet(');

  await task.propose({ 'src/welcome.js': `// @ts-ignore\n${welcome('hello')}` });
  expect((await task.run('guard')).failure.summary).toContain('new suppressions: src/welcome.js (@ts-ignore)');

  expect(await evidenceOf(await task.propose({ 'src/welcome.js': welcome('greet') }))).toMatchObject({
    red: '`greet` is at 1.0.0. Moving to `greet` 2.1.0, with no other change, breaks 1 test.',
    notes: ['`greet` is loaded by 1 test, in `test/welcome.test.js`.', 'No other package moved.'],
    gaps: [],
  });
}, 600_000);

longTest(
  'the old version does not come back by an undo, an alias, an override or a copy',
  async () => {
    const { task } = await bumped('greet', '2');
    const verdict = async (stage, edits) => (await (await task.propose(edits)).run(stage)).failure?.summary;
    const aliased = {
      'package.json': manifest({ dependencies: { greet: '~2.1.0', old: 'npm:greet@1.0.0' } }),
      'src/welcome.js': welcome('hello', 'old'),
    };

    expect(await verdict('verify', files)).toContain(
      'frozen at 2.1.0, and a fresh checkout of the change installs 1.0.0.',
    );
    expect(await verdict('verify', aliased)).toContain('installs 1.0.0 and 2.1.0.');
    expect(await verdict('guard', aliased)).toContain('undo this: package.json: dependencies.old');
    expect(
      await verdict('verify', {
        'src/old.js': OLD_GREET,
        'src/welcome.js': `require('greet');\n${welcome('hello', './old.js')}`,
      }),
    ).toContain('`src/old.js` copies code');
    expect(await verdict('verify', { 'src/welcome.js': "exports.welcome = (name) => 'Hello ' + name;\n" })).toContain(
      'loaded `greet` before, and no longer do',
    );
  },
  600_000,
);

longTest(
  'a package that only another needs moves in the lockfile alone, with no coder, and no test loads it',
  async () => {
    const { task, tree, change } = await bumped('deep', '1.0.1', { settings: { setup: 'npm ci' } });
    expect(await task.changed(tree)).toEqual(['package-lock.json']);
    expect(change.title).toBe('Upgrade deep to 1.0.1');
    expect(await evidenceOf(task)).toMatchObject({
      notes: [expect.stringContaining('No test loads `deep`'), 'No other package moved.'],
      gaps: [expect.stringContaining('No test was seen to load it')],
    });
  },
  600_000,
);

longTest(
  'a new lint error is red, and with no suite the upgrade is unproven',
  async () => {
    const lint = `node -e "require('greet').hello('') " 2>/dev/null || { grep -q hello src/welcome.js && echo 'src/welcome.js:1:1: error: gone' && exit 1; exit 0; }`;
    const withoutTests = {
      'package.json': manifest({ scripts: {} }),
      'test/welcome.test.js': null,
      'test/other.test.js': null,
    };
    const { task, measurement } = await bumped('greet', '2', { files: withoutTests, settings: { lint } });
    expect(measurement.red.output).toContain('src/welcome.js:1: ');
    expect((await (await task.propose({})).run('verify')).failure.summary).toContain('finds new errors');
    const repaired = await (await task.propose({ 'src/welcome.js': welcome('greet') })).run('verify');
    expect(repaired.output.proof).toMatchObject({
      status: 'unproven',
      reason: expect.stringContaining('no test runs'),
    });
  },
  600_000,
);

longTest.each([
  ['greet', '9', 'The registry has no version 9 of greet. Its latest is 3.0.0.'],
  ['greet', '1', 'Nothing needs to move. `greet` is already at 1.0.0.'],
  ['greet', '3', 'so they must move with it'],
  ['deep', '2', "Another package's range"],
])(
  '%s cannot go to %s',
  async (name, version, reason) => {
    const task = await setUp({ kind: 'upgrade' });
    task.model.on('reproduce', naming(name, version), submit({ status: 'untestable', summary: 'It cannot.' }));
    await task.run('reproduce');
    expect(JSON.stringify(task.model.requests)).toContain(reason);
  },
  600_000,
);

longTest(
  "a bot's bump is measured as it is, with no model",
  async () => {
    const head = {
      'package.json': manifest({ devDependencies: { idle: '1.1.0' } }),
      'package-lock.json': lockfile('1.1.0'),
    };
    const task = await setUp({ kind: 'upgrade', head });
    expect((await task.run('reproduce')).output).toMatchObject({
      tree: task.state.pins.startTree,
      measurement: { red: { packages: [{ name: 'idle', from: ['1.0.0'], to: '1.1.0' }], broken: [] } },
    });
  },
  600_000,
);

longTest(
  'an upgrade whose linter passes only with other settings is unproven',
  async () => {
    const lint = `grep -qf .lintrc src/welcome.js && echo 'src/welcome.js:1:1: error: banned' && exit 1; exit 0`;
    const { task } = await bumped('greet', '2', { files: { '.lintrc': "').greet\n" }, settings: { lint } });

    await task.propose({ 'src/welcome.js': welcome('greet'), '.lintrc': 'nothing\n' });

    expect((await task.run('verify')).output.proof).toEqual({
      status: 'unproven',
      reason: expect.stringContaining('only with other settings in .lintrc'),
    });
  },
  600_000,
);
