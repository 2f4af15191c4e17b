import { longTest } from '../support/long.ts';
import { edit, submit, write } from '../support/model/steps.ts';
import { answerTo } from '../support/story/journeys.ts';
import { OUTSIDER } from '../support/story/people.ts';
import {
  BUGGY_TOTAL,
  inDatabase,
  pause,
  startQuickWorld,
  TOTAL_TEST_TEXT,
  waitForComment,
} from '../support/story/quick.ts';

const ADVICE = 'No total may shift its arguments.';
/** A trial in which the arm decides every task is all but sure to end within this many. */
const MAX_TRIED = 40;
const [AT_FIRST, AT_ONCE] = [11, 2];
const BUGGY = [0, 1, 2, 3, 4];

const sourceOf = (ledger) => `src/ledger${ledger}.sh`;
const ledgerIn = ({ text }) => Number(/total of ledger (\d+)/.exec(text)[1]);
const testOf = (request) => `test/ledger${ledgerIn(request)}.test.sh`;
const report = (repo, ledger) =>
  repo.askForFix({ title: `The total of ledger ${ledger} skips the first number`, body: `See ${sourceOf(ledger)}.` });

const reproduce = [
  (request) => write(testOf(request), TOTAL_TEST_TEXT.replace('src/total.sh', sourceOf(ledgerIn(request)))),
  (request) => submit({ files: [testOf(request)] }),
];
const fixLedger = (request) => edit(sourceOf(ledgerIn(request)), '  shift\n', '');
const rowOf = (list, name) => list.split('\n').find((line) => line.startsWith(`| \`${name}\``)) ?? '';

longTest(
  'five merged tasks grow a specialist, which passes its backtest and graduates from its trial',
  async () => {
    const files = Object.fromEntries(BUGGY.map((ledger) => [sourceOf(ledger), BUGGY_TOTAL]));
    files['.github/agent/specialists/broken.md'] = 'No triggers.';
    const { repo, model, app } = await startQuickWorld({ files, env: { AGENT_LEARNING_USD: '100' } });
    const workspace = repo.openIssue({ title: 'Specialists' });
    const status = async () => rowOf(await answerTo(workspace, '/agent specialists', app), 'ledger-totals');
    const advised = (stage) => model.prompts(stage).map((prompt) => prompt.includes(ADVICE));

    // Five tasks that are alike are merged.
    model.on('reproduce', reproduce).on('code', fixLedger, submit({}));
    model.on('learn', submit({ name: 'Ledger totals', instructions: ADVICE, words: ['ledger'] }));
    const firstFive = BUGGY.map((ledger) => report(repo, ledger));
    await app.settled();
    expect(firstFive[0].botText).toContain('broken.md` was skipped');

    // The backtest holds up no command, and after a restart it repeats only the run that was cut short.
    const secondRun = pause(app);
    model.on('triage', submit({})).on('triage', secondRun, submit({}));
    for (const issue of firstFive) issue.pull.merge();
    await secondRun.reached();
    workspace.comment('/agent specialists');
    await waitForComment(app, workspace, 'candidate, in its backtest');
    await app.stop();
    secondRun.release();
    await app.start();
    await app.settled();

    expect(await status()).toMatch(/on trial.*of 2, solved 2 with it and 2 without/);
    expect(advised('code').slice(5)).toEqual([false, true, false, true]);
    const ledgersOf = (prompts) =>
      prompts.flatMap((text) => text.match(/(?<=<(?:task|issue)>\nThe total of ledger )\d+/g));
    const [drafted, replayed] = [ledgersOf(model.prompts('learn')), ledgersOf(model.prompts('code').slice(5))];
    expect([...drafted, ...new Set(replayed)].sort()).toEqual(['0', '1', '2', '3', '4']);
    expect(repo.botPulls).toHaveLength(5);

    // The trial's tasks only write documentation, which is quickest. Without the advice the model gives up.
    const pageOf = (request) => `docs/ledger${ledgerIn(request)}.md`;
    const explain = (request) => write(pageOf(request), 'Every number counts.\n');
    model.on('triage', submit({ kind: 'docs' }));
    model.on(
      'code',
      (request) => (request.text.includes(ADVICE) ? explain(request) : submit({ status: 'blocked' })),
      (request) => submit({ files: [pageOf(request)] }),
    );
    const tried = [];
    let row = '';
    while (!row.includes('graduated') && tried.length < MAX_TRIED) {
      const batch = Array.from({ length: tried.length === 0 ? AT_FIRST : AT_ONCE }, (_, index) =>
        report(repo, 5 + tried.length + index),
      );
      tried.push(...batch);
      await app.settled();
      for (const issue of batch) expect(issue.botText).toContain(issue.pull ? 'Opened #' : 'The coder cannot continue');
      for (const issue of batch) issue.pull ? issue.pull.merge() : issue.close();
      await app.settled();
      row = await status();
    }
    expect(row).toMatch(/graduated, new.*Trial: merged (\d+) of \1 with it and 0 of \d+ without/);

    const next = report(repo, 5 + tried.length);
    await app.settled();
    expect(next.pull.body).toContain('Specialist: `ledger-totals`');

    workspace.comment('/agent specialists archive ledger-totals', OUTSIDER);
    expect(await answerTo(workspace, '/agent specialists Ledger Totals', app)).toMatch(
      /graduated.*No total may shift/s,
    );
    await answerTo(workspace, '/agent specialists ARCHIVE ledger-totals', app);
    expect(await status()).toContain('archived by a maintainer');
    expect(await answerTo(workspace, '/agent specialists promote ledger-total', app)).toContain(
      'Did you mean `ledger-totals`',
    );
    expect(await answerTo(workspace, '/agent specialists promote ledger-totals', app)).toContain('is active');

    // Its text reached exactly the tasks that were randomly assigned to it, and no gate.
    const entries = await inDatabase(app, ({ db }) => db.selectFrom('trial_tasks').selectAll().execute());
    const sawAdvice = (id) => model.requests.some(({ task, text }) => task === id && text.includes(ADVICE));
    expect(entries).toHaveLength(tried.length);
    expect(entries.map((entry) => sawAdvice(entry.task_id))).toEqual(entries.map((entry) => entry.had_candidate));
    expect(['reviewer', 'tester', 'security'].flatMap(advised)).not.toContain(true);
  },
  600_000,
);
