import { useSandbox } from '../../support/sandbox.ts';
import { checkOut, manifest, projectOf } from '../repository.ts';

const sandboxes = useSandbox({ hostEnv: process.env });

const devDependencies = { ava: '5.3.1', jasmine: '3.99.0', mocha: '5.2.0', tape: '4.9.0' };
const DESCRIBED = "it('passes', () => {}); it('fails', () => require('assert').equal(1, 2));";
const FILES = {
  'ava/a.js': "const test = require('ava'); test('passes', (t) => t.pass()); test('fails', (t) => t.is(1, 2));",
  'tape/a.js': `const test = require('tape');
    test('passes', (t) => t.end()); test('fails', (t) => { t.equal(1, 2); t.end(); });`,
  'spec/a.js': DESCRIBED,
  'spec/b.js': "require('./missing');",
  'wrap.js': "process.exit(require('child_process').spawnSync(process.argv[2], process.argv.slice(3)).status);",
  'library.js': "new (require('mocha'))().addFile('spec/a.js').addFile('spec/b.js').run(process.exit);",
  'node_modules/my-lint/cli.js': 'process.exit(1);',
};

test('a failed download does not fail the install, and each runner reports however it is started', async () => {
  const postinstall = 'test "$PUPPETEER_SKIP_DOWNLOAD" && echo "getaddrinfo ENOTFOUND" && exit 1';
  const { sandbox, project, write } = await checkOut(
    sandboxes,
    manifest({ devDependencies, scripts: { postinstall } }),
  );
  expect(await project.install(sandbox, { scripts: true })).toEqual({ ok: true });
  await write(FILES);

  for (const [test, file] of Object.entries({
    'ava ava/*.js': 'ava/a.js',
    'tape tape/*.js | tap-spec': 'tape/a.js',
    'jasmine spec/*.js': 'spec/a.js',
    'node wrap.js mocha spec': 'spec/a.js',
    'node library.js': 'spec/a.js',
    'node node_modules/my-lint/cli.js && mocha $(echo spec)': 'spec/a.js',
  })) {
    const scripts = manifest({ devDependencies, scripts: { test } });
    await write(scripts);
    const run = await (await projectOf({ ...FILES, ...scripts })).runTests(sandbox);
    expect({
      test,
      incomplete: run.incomplete,
      tests: run.tests.map((it) => `${it.id}: ${it.failure?.type ?? it.status}`).sort(),
      notLoaded: run.loadFailures.map((it) => it.file),
    }).toEqual({
      test,
      incomplete: null,
      tests: [`${file} > fails: assertion`, `${file} > passes: passed`],
      notLoaded: file === 'spec/a.js' ? ['spec/b.js'] : [],
    });
  }
}, 180_000);
