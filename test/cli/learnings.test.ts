import fs from 'node:fs';
import path from 'node:path';
import { shell } from '../support/fixtures/ecosystems.ts';
import { submit, write } from '../support/model/steps.ts';
import { copyBlankDatabase } from '../support/story/blank-database.ts';
import { BUGGY_TOTAL, TOTAL } from '../support/story/quick.ts';
import { startWorld } from '../support/story/start-world.ts';

test('`fix` heeds an imported rule, and learns from its second attempt', async () => {
  const { repo, model, app } = await startWorld({ repo: 'shell', serve: false });
  await copyBlankDatabase(path.join(app.env.AGENT_DATA_DIR, 'local', 'database'));
  const [dir, file] = [repo.clone(), path.join(app.cwd, 'lessons.json')];
  const lessons = [{ text: 'Quote every variable.', source: { type: ' Rule' } }, { text: 'No source.' }];
  const json = JSON.stringify({ format: 'redgreen-lessons', version: 1, lessons }, null, 2);
  fs.writeFileSync(file, `\ufeff${json.replaceAll('\n', '\r\n')}`);
  model.on('reproduce', shell.reproduce);
  model.on('code', write(TOTAL, `${BUGGY_TOTAL}# Looks right\n`), submit({})).on('code', shell.fix);
  model.on('learn', submit({ lessons: [{ text: '`shift` drops an argument.', paths: [TOTAL] }] }));

  expect(await app.command('learnings', 'import', file, '--repo', dir)).toMatchObject({
    code: 0,
    stdout: expect.stringContaining('Imported 1.'),
    stderr: expect.stringContaining('Entry 2 was skipped'),
  });
  const fixed = await app.command('fix', shell.issue.title, '--repo', dir, '--json');
  const listed = await app.command('learnings', '--repo', dir);

  expect(JSON.parse(fixed.stdout).status).toBe('succeeded');
  expect(model.saw('Quote every variable.', 'code')).toBe(true);
  expect(listed.stdout).toContain(`Lesson 2: \`shift\` drops an argument. (from a failed attempt; rests on ${TOTAL})`);
});
