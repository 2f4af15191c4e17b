import { writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { outOfQuota } from '../../support/model/quirks.ts';
import { bash, finding, findings, say, submit, write } from '../../support/model/steps.ts';
import { Repository, scratchFolder } from '../../workspace/repository.ts';
import { rightFix, section, useRunner, wrongFix } from './rig.ts';

const begin = useRunner();
const modelsOf = ({ requests }, stage) => requests.filter((it) => it.stage === stage).map(({ body }) => body.model);

function modelsFile(text) {
  const path = join(scratchFolder(), 'models.yml');
  writeFileSync(path, `models: { big: {}, spare: {}, picky: {} }\n${text}`);
  return { AGENT_MODELS_FILE: path };
}

test('what each failed attempt found reaches the next prompt', async () => {
  const repository = new Repository();
  repository.commit({ ...shell.files, 'src/zebra.sh': 'stripes() {\n  :\n}\n' });
  const variables = { ...modelsFile('escalation: big'), AGENT_MODEL: 'small' };
  const { model, run, deliveredFile } = await begin({ repository, variables });
  model.on('code', wrongFix('src/zebra.sh:2: in stripes', 'First idea')).on('code', wrongFix('Again', 'Second idea'));
  model.on('code', rightFix).on('search', submit({ summary: 'Others met it too.' }));
  model.on('reflect', submit({ summary: 'First cause.' })).on('reflect', submit({ summary: 'Second cause.' }));

  expect((await run()).status).toBe('succeeded');

  const [first, second, third] = model.prompts('code');
  expect(section(second, 'last_attempt_failed')).toMatch(/^`sh check.sh` still fails.*first-number.*has been undone/s);
  expect(section(second, 'likely_cause')).toBe('First cause.');
  expect(section(first, 'likely_files')).not.toContain('src/zebra.sh');
  expect(section(second, 'likely_files')).toContain('src/zebra.sh');
  expect(section(third, 'earlier_attempts')).toMatch(/First idea.*First cause.*Second idea.*Second cause/s);
  expect([second, third].map((prompt) => section(prompt, 'search_notes'))).toEqual([undefined, 'Others met it too.']);
  expect([second, third].map((prompt) => prompt.includes('Several attempts have failed'))).toEqual([false, true]);
  expect(modelsOf(model, 'code')).toEqual(['small', 'small', 'small', 'small', 'big', 'big']);
  expect(await deliveredFile()).not.toContain("echo '");
});

test('a stage has its own model and then the fallback, and its errors cost no attempt', async () => {
  const variables = modelsFile('fallback: spare\nstages: { reviewer: picky }');
  const { model, run } = await begin({ variables, settings: { models: { tester: 'big' } } });
  model.on('code', rightFix).quirk(outOfQuota(({ body }) => body.model === 'picky'));

  expect(await run()).toMatchObject({ status: 'succeeded', attempts: [] });
  expect(modelsOf(model, 'reviewer')).toEqual(['picky', 'spare']);
  expect(modelsOf(model, 'tester')).toEqual(['big']);
});

test('a finding goes back to the coder, who builds on the change, and the gate is held to it', async () => {
  const { model, run, deliveredFile } = await begin();
  model.on('code', rightFix).on('code', bash(`echo '# Explained.' >> ${shell.source}`), submit({}));
  model.on('reviewer', findings(finding({ title: 'Explain the loop' }))).on('reviewer', findings());

  expect((await run()).status).toBe('succeeded');

  expect(section(model.prompts('code')[1], 'last_attempt_failed')).toContain('Explain the loop');
  expect(section(model.prompts('code')[1], 'already_in_the_checkout')).toContain('-  shift');
  expect(section(model.prompts('reviewer')[1], 'your_last_findings')).toContain('Explain the loop');
  expect(await deliveredFile()).toMatch(/# Draft.*# Explained/s);
});

test('research and the plan reach later stages, and a refactoring that breaks the tests is dropped', async () => {
  const { model, run, deliveredFile } = await begin({ settings: { stages: { research: true } } });
  model.on('triage', submit({ stages: ['plan', 'refactor'] })).on('research', submit({ summary: 'Mind the shift.' }));
  model.on('code', rightFix).on('refactor', wrongFix('Tidied'));

  const state = await run();

  for (const stage of ['plan', 'reproduce', 'code'])
    expect(section(model.prompts(stage)[0], 'research')).toBe('Mind the shift.');
  expect(section(model.prompts('code')[0], 'plan')).toContain('2. Change the code.');
  expect(state).toMatchObject({ status: 'succeeded', attempts: [] });
  expect(state.done.refactor.skipped).toContain('The refactoring was dropped');
  expect(await deliveredFile()).not.toContain('Tidied');
});

test('research that breaks is skipped, and a required proof that cannot be had makes the task wait', async () => {
  const settings = { test: 'false', proof: 'required', stages: { research: true } };
  const { model, run } = await begin({ settings });
  model.on('research', say('No.'));

  expect(await run()).toMatchObject({
    stop: { cause: 'untestable' },
    done: { research: { skipped: expect.stringContaining('no valid tool call') } },
  });
});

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
