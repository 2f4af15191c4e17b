import { shell } from '../../support/fixtures/ecosystems.ts';
import { bash, call, submit, write } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench(shell);
const settings = { test: 'sh check.sh' };
const OLD_TEST = 'test/total.test.sh';

test('the fence holds against the tools at once, and against the shell at submit', async () => {
  const task = await begin({ kind: 'refactor', settings, brief: { body: 'SCOPE FENCE: src/' } });
  const [early, outside, guarded] = [write('src/a.sh', ''), write('a.sh', ''), write('.github/agent.yml', '')];
  const [strayed, first] = [bash('echo >> .gitignore; echo > b.sh'), submit({ files: ['./b.sh'] })];
  task.model.on('code', early, call('acknowledge_scope'), outside, guarded, shell.fix[0], strayed, first, submit({}));

  const { output } = await task.run('code');

  expect(task.model.resultOf(early)).toContain('Call `acknowledge_scope` first.');
  expect(task.model.resultOf(outside)).toContain('outside the scope fence: src/');
  expect(task.model.resultOf(guarded)).toContain('protected');
  expect(task.model.resultOf(first)).toContain('so undo your changes there: b.sh');
  expect(await task.changed(output.change.tree)).toEqual([shell.source]);
});

test('a rejected submission goes back twice, and the third time is left to the guard stage', async () => {
  const task = await begin({ kind: 'refactor', settings });
  task.model.on(
    'code',
    bash('echo exit >> check.sh'),
    ['a', 'b', 'c'].map((title) => submit({ title })),
  );

  const { output } = await task.run('code');

  expect(task.model.requests.at(-1).results.slice(1)).toEqual(
    Array(2).fill(expect.objectContaining({ content: expect.stringContaining('The way that tests are run') })),
  );
  expect(output.change.title).toBe('c');
});

test('a forgotten new file is pointed out, and what the test run rewrites is left out', async () => {
  const task = await begin({
    kind: 'refactor',
    files: { 'count.txt': '' },
    settings: { test: 'date +%N > count.txt' },
  });
  const work = bash(
    `date > count.txt; echo > src/helper.sh; echo > notes.txt; echo '. src/helper.sh' >> ${shell.source}`,
  );
  const first = submit({});
  const second = submit({ files: ['src/helper.sh', '../outside', 'src/typo.sh'] });
  task.model.on('code', work, first, second);

  const { output } = await task.run('code');

  expect(task.model.resultOf(first)).toContain('will be dropped: src/helper.sh.');
  expect(task.model.resultOf(second)).toMatch(/`..\/outside` .*not a path inside.*`src\/typo.sh` .*no such file/s);
  expect(await task.changed(output.change.tree)).toEqual(['src/helper.sh', shell.source]);
});

describe('the refactor stage', () => {
  const declared = [{ id: OLD_TEST, reason: 'It was wrong.' }];
  const tidy = async (command) => {
    const task = await begin({ settings, files: { 'src/other.sh': '' } });
    await task.propose({ [shell.source]: 'total() { :; }\n', [OLD_TEST]: 'true\n' }, declared);
    task.model.on('refactor', bash(command), submit({ title: 'Tidy' }));
    return { task, outcome: await task.run('refactor') };
  };

  test("keeps the coder's summary and declarations", async () => {
    const { task, outcome } = await tidy(`echo '# Tidy.' >> ${shell.source}`);

    expect(task.model.requests).toHaveLength(2);
    expect(outcome.output).toMatchObject({ title: 'A change', declaredTests: declared });
    expect(await task.read(outcome.output.tree, shell.source)).toContain('# Tidy.');
  });

  test.each([
    ['true', 'nothing to refactor'],
    ['echo > src/other.sh', 'also changed src/other.sh'],
  ])('is skipped after `%s`', async (command, words) => {
    expect((await tidy(command)).outcome).toEqual({ status: 'skipped', reason: expect.stringContaining(words) });
  });
});
