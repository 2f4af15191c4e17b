import { nodeTests } from '../support/fixtures/calculator.ts';
import { longTest } from '../support/long.ts';
import { edit, submit, write } from '../support/model/steps.ts';
import { useNpmRegistry } from '../support/npm-registry.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';

const SLOWLY = { seconds: 400 };
const registry = await useNpmRegistry({
  'greet@1.0.0': { 'index.js': 'exports.word = 1;' },
  'greet@2.0.0': { 'index.js': 'exports.word = 2;' },
});

const SLOW = 'items.filter((item, index) => items.indexOf(item) === index)';
const KINDS = {
  upgrade: {
    world: {
      env: registry,
      repo: {
        files: {
          'package.json': JSON.stringify({ scripts: { test: 'node --test' }, dependencies: { greet: '1.0.0' } }),
          '.gitignore': 'node_modules\n',
          'test/a.test.js': "require('node:test')('loads', () => require('node:assert').ok(require('greet').word));\n",
        },
      },
    },
    reproduce: [submit({ packages: [{ name: 'greet', version: '2' }] })],
    evidence: /installs `greet` 2\.0\.0.*loaded by 1 test/s,
  },
  flaky: {
    world: {
      files: {
        'src/pick.js': 'export const pick = (items) => items[Math.floor(Math.random() * 3)];\n',
        'test/pick.test.js': nodeTests("import { pick } from '../src/pick.js';", { picks: "assert.ok(pick(['a']))" }),
      },
    },
    reproduce: [submit({ files: ['test/pick.test.js'] })],
    change: edit('src/pick.js', '3', 'items.length'),
    evidence: /\d+ of 30 runs failed.*0 of \d+ runs failed/s,
  },
  speed: {
    world: { files: { 'src/unique.js': `export function unique(items) {\n  return ${SLOW};\n}\n` } },
    reproduce: [
      write(
        'bench/unique.js',
        "import { unique } from '../src/unique.js';\nconsole.log(unique([...Array(60_000).keys()]).length);\n",
      ),
      submit({ files: ['bench/unique.js'], command: 'node bench/unique.js' }),
    ],
    change: edit('src/unique.js', SLOW, '[...new Set(items)]'),
    evidence: /\d× as fast/,
  },
};

longTest.each(Object.keys(KINDS))(
  'the %s route gives its evidence, and measures again once the base branch is merged in',
  async (kind) => {
    const { world, reproduce, change, evidence } = KINDS[kind];
    const { repo, model, app } = await startWorld(world);
    model.on('triage', submit({ kind })).on('reproduce', reproduce);
    if (change) model.on('code', change, submit({}));

    const issue = repo.askForFix({ title: `Some ${kind} work` });
    await app.settled(SLOWLY);

    const { pull } = issue;
    expect([pull.isDraft, pull.conclusions]).toEqual([false, ALL_GREEN]);
    expect([pull.body, pull.checkText('tester')]).toEqual([
      expect.stringMatching(evidence),
      expect.stringMatching(evidence),
    ]);

    repo.push('main', { 'NEWS.md': 'News.\n' }, 'Add news');
    pull.comment('/agent update');
    await app.settled(SLOWLY);

    expect(pull.conclusions).toEqual(ALL_GREEN);
    expect(pull.checkText('tester')).toContain(`On ${pull.head.slice(0, 7)}`);
    expect(repo.botPushes).toHaveLength(2);
    expect(model.timesAsked('code')).toBe(change ? 1 : 0);
  },
  900_000,
);
