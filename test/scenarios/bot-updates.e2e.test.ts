import { account } from '../support/github/basics.ts';
import { longTest } from '../support/long.ts';
import { meanwhile, submit, write } from '../support/model/steps.ts';
import { useNpmRegistry } from '../support/npm-registry.ts';
import { answerTo } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { pause, solve, startPreparedWorld, TOTAL, waitForWebhooks } from '../support/story/quick.ts';
import { startWorld } from '../support/story/start-world.ts';
import { marker } from '../support/story/text.ts';

const HELLO = { 'index.js': "exports.hello = (name) => 'Hello ' + name;\n" };
const GREET = { 'index.js': "exports.greet = (name) => 'Hello ' + name;\n" };
const registry = await useNpmRegistry({
  'greet@1.0.0': HELLO,
  'greet@1.1.0': HELLO,
  'greet@2.0.0': GREET,
  'greet@2.0.1': GREET,
});

const DEPENDABOT = 'dependabot[bot]';
const ALWAYS = 'repair_updates: true\n';
const LOCKFILE = 'deps/Cargo.lock';
const locked = (version) => ({ [LOCKFILE]: `pad ${version}\n` });

function openUpdate(repo, { name = 'pad', version = '2.0.0', ...fields } = {}) {
  const branch = `dependabot/cargo/${name}-${version}`;
  return repo.openPull({ by: DEPENDABOT, branch, files: locked(version), title: `Bump ${name}`, ...fields });
}

/** As the bots rebase: one new commit on the base branch, force-pushed. */
function recreate(repo, update, files = locked('2.0.0')) {
  const sha = repo.git.commitFiles(repo.record.tip('main'), files, 'Bump it again', DEPENDABOT);
  repo.record.setRef(account(DEPENDABOT), `refs/heads/${update.branch}`, sha);
}

/** The stand-in closes a pull request whose branch is deleted, as GitHub does. */
const withdraw = (repo, update) => repo.record.setRef(account(DEPENDABOT), `refs/heads/${update.branch}`);
const failCi = (repo, sha, name = 'test') => repo.finishCi({ sha, name, conclusion: 'failure' });
const pushedRefs = (repo) => [...new Set(repo.botPushes.map(({ ref }) => ref))];

test("a labelled update is repaired on Redgreen's own branch, on top of what was pushed meanwhile", async () => {
  const { repo, model, app } = await startPreparedWorld();
  const update = openUpdate(repo);
  failCi(repo, update.head);
  repo.openPull({ files: locked('3.0.0') }).label();
  await app.settled();
  expect(model.tasks).toHaveLength(0);

  solve(
    model,
    meanwhile(() => update.push({ 'NOTES.md': 'By hand.\n' }, 'Add notes')),
  );
  update.label();
  await app.settled();

  const [pull] = repo.botPulls;
  expect([pull.branch, pull.base, pull.conclusions]).toEqual(['agent/repair-1', 'main', ALL_GREEN]);
  expect(pull.commits.slice(0, -1)).toEqual(update.commits);
  expect(pull.paths).toEqual(expect.arrayContaining([LOCKFILE, 'NOTES.md', TOTAL]));
  expect(pull.body).toMatch(new RegExp(`^Replaces #1: this is its commit ${update.head.slice(0, 7)}`));
  expect(update.botComments).toEqual([expect.stringContaining('Opened #3 to replace this pull request.')]);

  for (const command of ['/agent fix Once more.', '/agent update'])
    expect(await answerTo(update, command, app)).toContain('#3 already replaces this pull request');
  update.review(MAINTAINER, 'changes_requested', [], 'Please mend this.');
  await app.settled();
  expect([repo.botPulls.length, pushedRefs(repo)]).toEqual([1, ['refs/heads/agent/repair-1']]);
});

test('with repair_updates, a red update is repaired once, even if the bot rebases and supersedes it', async () => {
  const { repo, model, app } = await startPreparedWorld({ config: ALWAYS });
  const update = openUpdate(repo);
  const coder = pause(app);
  solve(model, coder);
  failCi(repo, update.head);
  await coder.reached();

  repo.push('main', { 'NEWS.md': 'News.\n' }, 'Add news');
  recreate(repo, update);
  failCi(repo, update.head);
  await waitForWebhooks(app, update);
  withdraw(repo, update);
  await waitForWebhooks(app, update);
  coder.release();
  await app.settled();
  const newer = openUpdate(repo, { version: '2.0.1' });
  for (let round = 0; round < 2; round++) {
    recreate(repo, newer, locked(`2.0.1+${round}`));
    failCi(repo, newer.head);
    await app.settled();
  }

  const [pull, ...others] = repo.botPulls;
  expect([others, model.timesAsked('code'), pull.commits[0]]).toEqual([[], 1, update.head]);
  expect(update.botText).toContain('Opened #2');
  expect(newer.botComments).toEqual([expect.stringContaining('#2 has a repair for another update')]);
});

test('with repair_updates, no task starts for a person, a job that is red on base, or an image', async () => {
  const { repo, model, app } = await startPreparedWorld({ config: ALWAYS });
  const image = openUpdate(repo, { name: 'alpine', files: { Dockerfile: 'FROM alpine:4\n' } });
  const pretender = openUpdate(repo, { by: 'dependabot' });
  const update = openUpdate(repo, { version: '3.0.0' });

  for (const sha of [repo.record.tip('main'), update.head]) failCi(repo, sha, 'audit');
  for (const { head } of [image, pretender]) failCi(repo, head);
  await app.settled();
  recreate(repo, image, { Dockerfile: 'FROM alpine:4.1\n' });
  failCi(repo, image.head);
  await app.settled();

  expect(image.botComments).toEqual([expect.stringContaining('changes no manifest or lockfile')]);
  expect([model.tasks.length, pretender.botCommentCount, update.botCommentCount]).toEqual([0, 0, 0]);
});

longTest(
  "a repair is cancelled by /agent stop, by the label's removal, and when a person closes the update",
  async () => {
    const { repo, model, app } = await startPreparedWorld({ config: ALWAYS });
    const endings = {
      'Stopped on request': (update) => update.comment('/agent stop'),
      'the label was removed': (update) => update.removeLabels(),
      'this was closed': (update) => update.close(),
    };

    for (const [i, [words, end]] of Object.entries(endings).entries()) {
      const coder = pause(app);
      solve(model, coder);
      const update = openUpdate(repo, { name: `pad${i}`, version: `2.0.${i}` }).label();
      await coder.reached();
      end(update);
      await app.settled();
      failCi(repo, update.head);
      await app.settled();

      expect(update.botComments).toEqual([expect.stringContaining(words)]);
    }
    expect(repo.botPushes).toEqual([]);
  },
);

longTest('a listed account counts as a bot, and a repair waits for a free slot', async () => {
  const config = 'max_open_pull_requests: 1\nupdate_bots: [acme-renovate]\n';
  const { repo, model, app } = await startPreparedWorld({ config });
  const [first, second] = ['2.0.0', '3.0.0'].map((version) => openUpdate(repo, { by: 'acme-renovate', version }));
  solve(solve(model));
  await answerTo(first, '/agent fix', app);
  expect(await answerTo(second, '/agent fix', app)).toContain('already has 1 open pull requests');
  const [pull] = repo.botPulls;

  pull.close();
  await app.settled();

  expect(repo.botPulls.map(({ branch }) => branch)).toEqual(['agent/repair-1', 'agent/repair-2']);
});

describe('with every real stage', () => {
  const SLOWLY = { seconds: 400 };
  const greet = (version) => ({
    'package.json': JSON.stringify({ scripts: { test: 'node --test' }, dependencies: { greet: version } }),
  });
  const welcome = (name) => `exports.welcome = require('greet').${name};\n`;
  const files = {
    ...greet('1.0.0'),
    '.gitignore': 'node_modules\n',
    'welcome.js': welcome('hello'),
    'test/welcome.test.js':
      "require('node:test')('welcomes', () => require('node:assert').equal(require('../welcome.js').welcome('Ann'), 'Hello Ann'));\n",
  };

  longTest('a harmless update opens nothing', async () => {
    const { repo, model, app } = await startWorld({ repo: { files }, env: registry });
    const update = openUpdate(repo, { name: 'greet', version: '1.1.0', files: greet('1.1.0') });

    expect(await answerTo(update, '/agent fix', app)).toContain('this update breaks nothing');
    expect([repo.botPushes, model.timesAsked('code')]).toEqual([[], 0]);
  });

  longTest(
    'a breaking update is proven at the version that the bot has moved on to',
    async () => {
      const { repo, model, app } = await startWorld({ repo: { files }, env: registry });
      const body = marker('notes');
      const update = openUpdate(repo, { name: 'greet', files: greet('2.0.0'), body });
      const toNewerRelease = meanwhile(() => recreate(repo, update, greet('2.0.1')));
      model.on('code', toNewerRelease, write('welcome.js', welcome('greet')), submit({ title: 'Use greet' }));

      update.label();
      await app.settled(SLOWLY);

      const [pull] = repo.botPulls;
      expect(update.botText).toContain('Opened #2');
      expect([pull.paths, pull.commits[0], pull.isDraft]).toEqual([['package.json', 'welcome.js'], update.head, false]);
      expect(pull.conclusions).toMatchObject(ALL_GREEN);
      expect(pull.body).toContain('2.0.1');
      expect([model.saw(body), pushedRefs(repo)]).toEqual([false, ['refs/heads/agent/repair-1']]);
    },
    600_000,
  );
});
