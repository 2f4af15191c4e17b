// GitHub is eventually consistent. See support/github/lag.ts for the switches.
import { Counted, refusal } from '../support/github/basics.ts';
import { toReply } from '../support/github/paging.ts';
import { fixedIssue } from '../support/story/journeys.ts';
import { MAINTAINER } from '../support/story/people.ts';
import { ALL_GREEN } from '../support/story/pull.ts';
import { addNote, FIXED_TOTAL, solve, startPreparedWorld, TOTAL } from '../support/story/quick.ts';

let lag = {};
afterEach(() => Object.assign(lag, { tokens: 0, refs: 0, reads: 0 }));

async function startLagging(switches) {
  const world = await startPreparedWorld();
  lag = Object.assign(world.github.server.lag, switches);
  return world;
}

const isGreen = (pull) => pull?.checks.filter(({ conclusion }) => conclusion === 'success').length === 3;

test('a label becomes one pull request while tokens, refs and reads all lag', async () => {
  const { repo, model, app } = await startLagging({ tokens: 600, refs: 600, reads: 1200 });
  solve(model);

  const issue = repo.askForFix();
  await app.until('the pull request', () => issue.botText.includes('Opened #'));
  await app.settled();

  expect([repo.botPulls.length, issue.botCommentCount, issue.pull.conclusions]).toEqual([1, 1, ALL_GREEN]);
  expect(issue.pull.record.assignees).toHaveLength(1);
});

test('a push, a review and a CI run are acted on although GitHub does not show them yet', async () => {
  const { github, repo, model, app } = await startLagging({});
  const pull = await fixedIssue(github, model, app);
  const pullRef = `refs/pull/${pull.number}/head`;

  // The API shows the old head once, and the pull ref never moves.
  const old = pull.head;
  const stale = ({ route }, proceed) => {
    if (stale.isDone || route !== `GET /repos/${repo.record.fullName}/pulls/${pull.number}`) return undefined;
    stale.isDone = true;
    const reply = proceed();
    reply.body.head.sha = old;
    return reply;
  };
  repo.injectFault(stale);
  pull.push({ [TOTAL]: `${FIXED_TOTAL}# by hand\n` }, 'Say more');
  repo.git.run(['update-ref', pullRef, old]);
  await app.until('checks on the new head', () => isGreen(pull));

  lag.reads = 600;
  model.on('code', addNote('reviewed')).on('code', addNote('repaired'));
  pull.review(MAINTAINER, 'commented', [{ path: TOTAL, line: 1, body: 'Say what it does.' }]);
  await app.until('the revision', () => pull.commits.length === 3 && isGreen(pull));
  await app.settled();

  const noRuns = toReply(new Counted('workflow_runs', []), 'GET', new URL(repo.record.api));
  repo.injectFault(({ route }) => route.endsWith('/runs') && noRuns);
  repo.finishCi({ sha: pull.head, conclusion: 'failure' });
  await app.until('the repair', () => pull.commits.length === 4 && isGreen(pull));
  await app.settled();

  expect(pull.botComments).toEqual(Array(2).fill(expect.stringContaining('Pushed ')));
});

test('a refusal to read agent.yml is not taken for having none', async () => {
  const { github, model, app } = await startLagging({});
  const repo = github.createRepo({ repo: 'shell', name: 'renamed-label', config: 'label: please\n' });
  let refusals = 0;
  repo.injectFault(({ route }) => route.endsWith('/contents/.github') && refusals++ < 2 && refusal(404, 'Not Found'));

  const issue = repo.askForFix();
  await app.settled();

  expect([refusals > 2, issue.botCommentCount, model.tasks]).toEqual([true, 0, []]);
});
