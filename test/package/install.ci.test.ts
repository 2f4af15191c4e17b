import fs from 'node:fs';
import path from 'node:path';
import { calculator, NEW_TEST, SUM } from '../support/fixtures/calculator.ts';
import { longTest, runsLongTests } from '../support/long.ts';
import { git, removeDir, tempDir } from '../support/shell.ts';
import { copyBlankDatabase } from '../support/story/blank-database.ts';
import { answerTo, fixedIssue } from '../support/story/journeys.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { startWorld } from '../support/story/start-world.ts';
import { copyCheckout, installFromGit, installTarball } from './installs.ts';

const INSTALL_TIMEOUT_MS = 1_000_000;

const root = tempDir('package-');
const copy = copyCheckout(root);
const installed = {};

beforeAll(async () => {
  const installs = [installTarball(copy, root), runsLongTests && installFromGit(copy, root)];
  [installed.tarball, installed.git] = await Promise.all(installs);
}, INSTALL_TIMEOUT_MS);
afterAll(() => removeDir(root));

const filesIn = (folder) =>
  fs
    .readdirSync(folder, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile())
    .map((entry) => path.relative(folder, path.join(entry.parentPath, entry.name)))
    .sort();

async function startInstalled(way) {
  const story = await startWorld({ repo: 'calculator', serve: false });
  story.app.entry = installed[way].program;
  return story;
}

test.each(runsLongTests ? ['tarball', 'git'] : ['tarball'])(
  'installed from %s, the package has all of src and no development files',
  (way) => {
    const { folder } = installed[way];
    const sources = filesIn(path.join(copy, 'src')).filter((file) => !file.endsWith('.d.ts'));

    expect(filesIn(path.join(folder, 'dist'))).toEqual(sources.map((file) => file.replace(/\.ts$/, '.js')).sort());
    expect(fs.readdirSync(folder).sort()).toEqual(
      'LICENSE README.md app.yml bin dist node_modules package.json'.split(' '),
    );
  },
);

// Both packages have the same files, so each of them runs one of the two journeys.
test('installed from a tarball, serve migrates its database and answers an issue with a pull request', async () => {
  const { github, repo, model, app } = await startInstalled('tarball');
  await app.start();

  const pull = await fixedIssue(github, model, app);

  expect([pull.paths, pull.conclusions]).toEqual([[SUM, NEW_TEST], ALL_GREEN]);
  expect(await answerTo(repo.openIssue(), '/agent specialists', app)).toContain('bug-fixing');
});

longTest('installed from git, fix makes a proven branch, and locate parses the code', async () => {
  const { repo, model, app } = await startInstalled('git');
  await copyBlankDatabase(path.join(app.env.AGENT_DATA_DIR, 'local', 'database'));
  model.on('reproduce', calculator.reproduce).on('code', calculator.fix);
  const dir = repo.clone();

  const result = JSON.parse((await app.command('fix', calculator.issue.title, '--repo', dir, '--json')).stdout);
  const located = await app.command('locate', calculator.issue.body, '--repo', dir, '--json');

  expect(result).toMatchObject({ status: 'succeeded', proof: 'proven' });
  expect(git(dir, ['diff', '--name-only', 'HEAD', result.branch])).toBe(`${SUM}\n${NEW_TEST}`);
  expect(JSON.parse(located.stdout).files[0]).toMatchObject({ path: SUM, symbols: ['sum'] });
});
