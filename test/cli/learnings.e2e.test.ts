import fs from 'node:fs';
import path from 'node:path';
import { Lessons } from '../../src/features/learning/lessons/queries.ts';
import { openStore } from '../../src/store/open.ts';
import { emptyPlace, SERVER_URL } from '../store/database.ts';
import { shell } from '../support/fixtures/ecosystems.ts';
import { longTest } from '../support/long.ts';
import { submit, write } from '../support/model/steps.ts';
import { productEnv, run } from '../support/shell.ts';
import { copyBlankDatabase } from '../support/story/blank-database.ts';
import { BUGGY_TOTAL, TOTAL } from '../support/story/quick.ts';
import { startWorld } from '../support/story/start-world.ts';

longTest('`fix` follows an imported rule, and learns from its second attempt', async () => {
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
  expect(listed.stdout).toContain(
    `Lesson 2: \`shift\` drops an argument. (from a failed attempt; depends on ${TOTAL})`,
  );
});

(SERVER_URL ? test : test.skip)('a rule is taught beside a server that runs on PostgreSQL', async () => {
  const { options, remove } = await emptyPlace();
  await using _place = { [Symbol.asyncDispose]: remove };
  await using server = await openStore(options);
  const { dataDir, databaseUrl } = options;
  const env = { ...productEnv(dataDir), AGENT_DATA_DIR: dataDir, DATABASE_URL: databaseUrl };
  const redgreen = [process.execPath, path.join(import.meta.dirname, '../../bin/redgreen.js')];
  const command = [...redgreen, 'learnings', 'remember', 'Use UTC.', '--repository-id', '7'];

  expect(await run(command, { cwd: dataDir, env })).toMatchObject({ code: 0 });
  expect(await new Lessons({ store: server.store, repositoryId: '7', warn() {} }).all()).toMatchObject([
    { text: 'Use UTC.' },
  ]);
});
