import { shell } from '../../support/fixtures/ecosystems.ts';
import { finding, findings, submit, write } from '../../support/model/steps.ts';
import { rightFix, section, useRunner } from './rig.ts';

const begin = useRunner();
const dispute = submit({ status: 'test_is_wrong', summary: 'Six is not the total.' });
const ruling = (ruling, ...conditions) => submit({ ruling, reason: 'So I rule.', conditions });

test('`approve` dismisses a repeated finding', async () => {
  const { model, run } = await begin();
  model.on('code', rightFix).on('arbiter', ruling('approve'));
  model.on('reviewer', findings(finding({ title: 'Use awk' })));

  const state = await run();

  expect(section(model.prompts('arbiter')[0], 'deadlock')).toContain('Use awk');
  expect(state.status).toBe('succeeded');
  expect(state.candidate.verdicts.reviewer).toMatchObject({ status: 'dismissed', note: 'So I rule.' });
});

test('`conditions` reach the coder, and `rewrite_test` reaches a new reproduction', async () => {
  const { model, run, deliveredFile } = await begin();
  const better = `${shell.reproduce[0].args.content}# Better.\n`;
  model.on('code', dispute).on('code', dispute).on('code', rightFix);
  model.on('arbiter', ruling('conditions', 'Count again.')).on('arbiter', ruling('rewrite_test', 'Say why.'));
  model.on('reproduce', write(shell.testFile, better), shell.reproduce[1]);

  expect((await run()).status).toBe('succeeded');

  expect(section(model.prompts('code')[1], 'arbiter_ruled')).toBe('So I rule.\n- Count again.');
  expect(section(model.prompts('reproduce')[1], 'why_the_first_test_was_thrown_out')).toMatch(/Six is.*Say why/s);
  expect(await deliveredFile(shell.testFile)).toBe(better);
});

test('a ruling that is not open becomes `ask_human`, and the answer reaches the coder', async () => {
  const { model, run, resume } = await begin();
  model
    .on('code', dispute)
    .on('code', submit({ status: 'blocked' }))
    .on('arbiter', ruling('approve'));

  expect((await run()).stop).toEqual({ cause: 'deadlock', question: expect.stringContaining('not allowed here') });
  expect(section(model.prompts('arbiter')[0], 'rulings_open_to_you')).not.toContain('approve');

  expect((await resume('retry', 'Six it is.')).stop.cause).toBe('blocked');
  expect(section(model.prompts('code')[1], 'guidance')).toBe('Six it is.');
});
