import { forget, teach } from '../../../src/features/learning/lessons/teach.ts';
import { entryOf } from '../../../src/features/learning/lessons/terms.ts';
import { briefFor } from '../../stages/bench.ts';
import { unexpected } from '../../store/past.ts';
import { shell } from '../../support/fixtures/ecosystems.ts';
import { submit } from '../../support/model/steps.ts';
import { rightFix, useRunner } from './rig.ts';

const begin = useRunner();

test('a resumed task is not given a deleted rule, the old text of an edited one, or an archived specialist', async () => {
  const { model, store, run, resume } = await begin({ brief: { ...briefFor(shell.issue), labels: ['regression'] } });
  const notebook = { store, repositoryId: 'usual', secrets: [], warn: unexpected };
  const texts = ['Prefer awk', 'Indent with tabs', 'Quote variables'];
  for (const text of texts) await teach(notebook, { text, by: 'ada' });
  model.on('code', submit({ status: 'blocked' })).on('code', rightFix);
  expect((await run()).status).toBe('waiting');

  await forget(notebook, '1');
  const rule = await store.lessons.get('usual', 2, unexpected);
  await store.lessons.revise('usual', 2, entryOf({ ...rule, text: 'Indent with spaces' }));
  await store.specialists.overrule('usual', 'bug-fixing', 'archived');
  expect((await resume('retry')).status).toBe('succeeded');

  const told = (prompt) =>
    [...texts, 'Indent with spaces', 'If it once worked'].filter((text) => prompt.includes(text));
  expect(model.prompts('code').map(told)).toEqual([
    [...texts, 'If it once worked'],
    ['Quote variables', 'Indent with spaces'],
  ]);
});
