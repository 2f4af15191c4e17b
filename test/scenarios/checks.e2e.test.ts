import { finding, findings, submit } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { OUTSIDER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import {
  addNote,
  HAND_FIX,
  pause,
  startQuickWorld,
  TOTAL,
  TOTAL_TEST,
  waitForWebhooks,
} from '../support/story/quick.ts';

/** Each status that Redgreen gave the check, in turn. */
function statusesOf(github, { id }) {
  const writes = github.requests.filter(
    ({ method, path, reply }) => method !== 'GET' && path.includes('/check-runs') && reply.id === id,
  );
  return writes.map(({ body }) => body.status);
}

test("a command on a fork's pull request whose branch is main: read by its pull ref, never pushed to", async () => {
  const { github, repo, model, app } = await startQuickWorld();
  const pull = repo.openPull({ by: OUTSIDER, branch: 'main', files: HAND_FIX });
  await app.settled();
  expect(pull.checks).toEqual([]);

  expect(await answerTo(pull, '/agent fix', app)).toContain('comes from a fork');
  expect(await answerTo(pull, '/agent review', app)).toContain(`Checked ${pull.head.slice(0, 7)}`);

  expect(model.saw('-  shift', 'reviewer')).toBe(true);
  expect([pull.conclusions, repo.botPushes]).toEqual([ALL_GREEN, []]);
  expect(pull.checks.map((check) => statusesOf(github, check))).toEqual(
    Array(3).fill(['queued', 'in_progress', 'completed']),
  );
});

test("/agent fix on a person's pull request adds a commit, and is kept while a review runs", async () => {
  const { repo, model, app } = await startQuickWorld();
  const thinking = pause(app);
  model
    .on('reviewer', thinking, findings(finding({ path: TOTAL, title: 'Say what it does' })))
    .on('reviewer', findings());
  model.on('code', addNote('adds numbers'));
  const pull = repo.openPull({ files: HAND_FIX, body: 'Mine.' });
  const theirs = pull.head;

  pull.comment('/agent review');
  await thinking.reached();
  pull.comment('/agent fix');
  await waitForWebhooks(app, pull);
  thinking.release();
  await app.settled();

  expect(model.saw('Say what it does', 'code')).toBe(true);
  expect([repo.git.commit(pull.head).parents, pull.body, pull.conclusions]).toEqual([[theirs], 'Mine.', ALL_GREEN]);
});

test('the model says all is green; the command exits 1 after a 300 KB log full of emoji: the verdict is kept', async () => {
  const { repo, model, app } = await startQuickWorld();
  model.on('tester', submit({ summary: 'All tests pass.' }));
  const noisy = 'yes 😀😀😀😀😀 | head -n 15000\necho The total is wrong\nexit 1\n';
  const pull = repo.openPull({ files: { [TOTAL_TEST]: noisy } });

  await answerTo(pull, '/agent review', app);

  expect(pull.conclusions.tester).toBe('failure');
  expect(pull.checkText('tester')).toContain('The total is wrong');
  expect(pull.checkText('tester')).not.toContain('\ufffd');
});

test('the command finds no test: zero tests is no pass', async () => {
  const { github, app } = await startQuickWorld();
  const repo = github.createRepo({ config: 'test: cd src && node --test\n' });
  const pull = repo.openPull({ files: { 'src/greet.js': 'export const greet = () => "Hi";\n' } });

  await answerTo(pull, '/agent review', app);

  expect(['neutral', 'failure']).toContain(pull.conclusions.tester);
});

test('the reviewer runs out of turns: incomplete, never green', async () => {
  const { repo, model, app } = await startQuickWorld();
  model.on('reviewer', (request) => ({ tool: 'read', args: { path: TOTAL, limit: request.results.length + 1 } }));
  const pull = repo.openPull({ files: HAND_FIX });

  expect(await answerTo(pull, '/agent review', app)).toContain('reviewer stage could not finish');

  expect(pull.conclusions).toEqual({ ...ALL_GREEN, reviewer: 'action_required' });
});

test('a pull request of 301 files and 21,000 lines: diffed locally, and the check says what was not reviewed', async () => {
  const { github, repo, app } = await startQuickWorld();
  const text = `# ${'a long line of words '.repeat(8)}\n`.repeat(70);
  const pull = repo.openPull({
    files: Object.fromEntries(Array.from({ length: 301 }, (_, i) => [`src/part-${i}.sh`, text])),
  });

  await answerTo(pull, '/agent review', app);

  expect(pull.conclusions.reviewer).toBe('action_required');
  expect(pull.checkText('reviewer')).toMatch(/Not reviewed.*src\/part-\d+\.sh.*and \d+ more/s);
  expect(github.requests.filter(({ path }) => /\/(files|compare)\b/.test(path))).toEqual([]);
});
