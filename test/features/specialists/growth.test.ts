import { nextStep } from '../../../src/features/specialists/backtest-plan.ts';
import { findCluster } from '../../../src/features/specialists/cluster.ts';
import { draftPage } from '../../../src/features/specialists/draft.ts';
import { useModels } from '../../stages/bench.ts';
import { submit } from '../../support/model/steps.ts';
import { neverAborted } from '../../support/sandbox.ts';
import { page, pastTask } from './past.ts';

const invoices = ['tax', 'discount', 'refund', 'shipping', 'deposit'].map((part, index) =>
  pastTask(index + 1, `Invoice rounding is off for ${part}`, { paths: ['src/billing/invoice.ts'] }),
);
const others = ['Login loops', 'Slow search', 'Avatar is blurred', 'Export hangs', 'Menu overlaps'].map(
  (title, index) => pastTask(index + 11, title, { paths: [`src/${title.split(' ')[0]}.ts`] }),
);
const ids = (tasks) => tasks.map(({ taskId }) => taskId);

describe('a cluster', () => {
  test('is five merged tasks that are similar, of which the latest are held out', async () => {
    const { examples, heldOut } = await findCluster([...others, ...invoices.toReversed()], []);
    expect([examples, heldOut]).toEqual([invoices.slice(0, 3), invoices.slice(3)]);
  });

  test.each([
    ['one is not merged', [{ ...invoices[0], prOutcome: null }, ...invoices.slice(1)], []],
    ['one is a follow-up', [{ ...invoices[0], isFollowUp: true }, ...invoices.slice(1)], []],
    ['the model has declined them', invoices, [{ page: null, draftedFrom: ids(invoices), heldOut: [] }]],
    [
      'an earlier candidate covers them',
      invoices,
      [{ page: page({ words: ['invoice'] }), draftedFrom: [], heldOut: [] }],
    ],
  ])('is not found when %s', async (_, tasks, known) => {
    expect(await findCluster([...others, ...tasks], known)).toBeNull();
  });
});

describe('a draft', () => {
  const startScript = useModels();
  async function draft(...steps) {
    const { model: script, models } = startScript();
    script.on('learn', ...steps);
    const model = models.pick({ taskId: crypto.randomUUID(), stage: 'learn', tier: 'primary' });
    const examples = invoices.map((task) => ({ task, diff: '+ password = swordfish-1234' }));
    const request = { examples, takenNames: ['sql'], model, secrets: ['swordfish-1234'], signal: neverAborted };
    return { script, ...(await draftPage(request)) };
  }

  test('is sent back until it has a free name and selects its own tasks, and holds no secret', async () => {
    const good = { name: 'Invoice sums', instructions: 'Use cents, and swordfish-1234.', words: ['invoice'] };
    const [taken, tooNarrow] = [submit({ ...good, name: 'SQL' }), submit({ ...good, words: ['tax'] })];
    const { script, page: drafted } = await draft(taken, tooNarrow, submit(good));

    expect(script.resultOf(taken)).toContain('a name other than: sql');
    expect(script.resultOf(tooNarrow)).toContain('select 1 of these 5');
    expect(drafted).toMatchObject({ name: 'invoice-sums', words: ['invoice'], stages: [] });
    expect(drafted.instructions + script.prompts('learn')[0]).not.toContain('swordfish');
  });

  test('may be declined', async () => {
    expect((await draft(submit({ instructions: '' }))).status).toBe('declined');
  });
});

describe('a backtest', () => {
  const step = (draftedFrom, cases) =>
    nextStep({ page: page({ words: ['invoice'] }), draftedFrom, cases }, [...others, ...invoices]);
  const judged = (day, solvedWith, solvedWithout) => ({
    taskId: `task-${day}`,
    solvedWith,
    solvedWithout,
    isUsable: true,
  });

  test('replays only matching tasks that came after those of the draft, and resumes a half-done one', () => {
    expect(step(['task-3'], []).task.taskId).toBe('task-4');
    expect(step(['task-3'], [judged(4, null, true)]).soFar).toEqual(judged(4, null, true));
  });

  test.each([
    ['passed', [judged(4, true, false), judged(5, false, true)]],
    ['failed', [judged(4, true, true), judged(5, false, true)]],
    ['wait', [judged(4, true, false), { ...judged(5, null, null), isUsable: false }]],
  ])('ends in "%s"', (type, cases) => {
    expect(step(['task-3'], cases)).toEqual({ type });
  });
});
