import { setTimeout as sleep } from 'node:timers/promises';
import { sql } from 'kysely';
import { saveLessons } from '../../../../src/features/learning/lessons/distil.ts';
import { lessonSchema, MAX_RULES } from '../../../../src/features/learning/lessons/lesson.ts';
import { editLessons, Lessons } from '../../../../src/features/learning/lessons/queries.ts';
import { forget, teach } from '../../../../src/features/learning/lessons/teach.ts';
import { exportLessons, importLessons, readExport } from '../../../../src/features/learning/lessons/transfer.ts';
import { AWKWARD, useStore } from '../../../store/database.ts';

const held = useStore();
const SECRET = 'the-operators-own-key';

function newScope() {
  const [repositoryId, warnings] = [crypto.randomUUID(), []];
  const warn = (message) => warnings.push(message);
  const all = () => new Lessons({ store: held.store, repositoryId, warn }).all();
  return { store: held.store, repositoryId, secrets: [SECRET], warn, warnings, all };
}
const rule = (text, key) => ({ text, by: 'ada', request: key && { key, accountId: 'acme' } });
const lesson = (text, blob = 'a') =>
  lessonSchema.parse({ text, source: { type: 'review' }, files: [{ path: 'package.json', blobs: [blob.repeat(40)] }] });

test('ids count per repository, are never used twice, and reach no other repository', async () => {
  const [ours, theirs] = [newScope(), newScope()];
  await Promise.all(['One.', 'Two.', AWKWARD].map((text) => teach(ours, rule(text))));
  await teach(theirs, rule('Theirs.'));

  expect(await forget(theirs, '3')).toEqual({ type: 'unknown', id: 3 });
  expect(await forget(ours, ' Rule #3 ')).toEqual({ type: 'forgotten', id: 3 });
  expect(await forget(ours, '1 2')).toEqual({ type: 'no-id' });
  await teach(ours, rule('Four.'));

  expect((await ours.all()).map(({ id }) => id)).toEqual([4, 2, 1]);
  expect(await theirs.all()).toMatchObject([{ id: 1, text: 'Theirs.' }]);
});

test('a repeated delivery stores once, even after a forget, and the same rule taught again is strengthened', async () => {
  const scope = newScope();
  for (const key of ['comment:1', 'comment:1']) await teach(scope, rule('Use tabs.', key));
  await teach(scope, rule('use  TABS', 'comment:2'));
  expect(await scope.all()).toMatchObject([{ id: 1, text: 'Use tabs.', strength: 2 }]);

  await forget(scope, '1');
  await teach(scope, rule('Use tabs.', 'comment:1'));
  expect(await scope.all()).toEqual([]);
  expect(await held.store.repositories.ofAccount('acme')).toEqual([scope.repositoryId]);
});

test('a forgotten lesson is not learned again in any of its wordings, but can be taught', async () => {
  const [scope, other] = [newScope(), newScope()];
  const [learned, reworded] = ['Round every price up to whole cents.', 'Keep money in integers.'];
  await saveLessons(scope, [lesson(learned)]);
  await editLessons(scope, (lessons) => lessons.revise(1, lesson(reworded)));
  await forget(scope, '1');

  const again = ['Always round every price up to whole cents!', reworded, 'Never round a price up to whole cents.'];
  for (const each of [scope, other])
    await saveLessons(
      each,
      again.map((text) => lesson(text)),
    );
  expect(await scope.all()).toMatchObject([{ text: again[2] }]);
  expect(await other.all()).toHaveLength(3);
  expect(await teach(scope, rule(learned))).toEqual({ type: 'saved', id: 3, text: learned });
});

test('a rule is stored without its secrets, and refused when empty, oversized or one too many', async () => {
  const scope = newScope();
  await teach(scope, rule(`Sign in with ${SECRET}.`));
  expect(JSON.stringify(await held.store.db.selectFrom('lessons').selectAll().execute())).not.toContain(SECRET);
  expect(await teach(scope, rule(' \u200b '))).toEqual({ type: 'empty' });
  expect(await teach(scope, rule('表'.repeat(501)))).toEqual({ type: 'too-long', length: 501 });
  expect(await importLessons(scope, [lesson('x'.repeat(501))])).toEqual({ added: 0, known: 0, skipped: 1 });
  expect(scope.warnings).toEqual([expect.stringContaining('501 characters, and the limit is 500')]);

  const many = Array.from({ length: MAX_RULES }, (_, i) => ({ text: `Rule ${i}`, source: { type: 'rule' } }));
  expect(await importLessons(scope, many)).toEqual({ added: MAX_RULES - 1, known: 0, skipped: 1 });
  expect(await teach(scope, rule('One more.'))).toEqual({ type: 'full' });
});

test('a near-duplicate strengthens a lesson, its opposite does not, and changed files favour the later wording', async () => {
  const scope = newScope();
  await saveLessons(scope, [lesson('Write the unit tests of this package with jest.')]);
  await saveLessons(scope, [
    lesson('Write unit tests for the package with jest.'),
    lesson('Write unit tests with jest.'),
  ]);
  expect(await scope.all()).toMatchObject([{ id: 1, text: expect.stringContaining('of this package'), strength: 2 }]);

  await saveLessons(scope, [lesson('Never write the unit tests of this package with jest.')]);
  await saveLessons(scope, [lesson('Write the unit tests of this package with vitest.', 'b')]);
  expect(await scope.all()).toMatchObject([{ id: 2 }, { id: 1, text: expect.stringContaining('vitest'), strength: 3 }]);
});

test('lessons can be read as they were at an earlier time', async () => {
  const scope = newScope();
  const { db } = held.store;
  await saveLessons(scope, [lesson('Round prices half up.')]);
  await teach(scope, rule('Early.'));
  await sleep(5);
  const before = (await sql`select now()`.execute(db)).rows[0].now;
  await sleep(5);
  await saveLessons(scope, [lesson('Round prices half up.'), lesson('Show prices with their currency.')]);
  await teach(scope, rule('Late.'));
  await forget(scope, '2');

  const search = { terms: new Map([['price', 1]]), atLeast: 1, before, limit: 10 };
  expect(await new Lessons(scope).search(search)).toMatchObject([{ id: 1, strength: 1 }]);
  expect(await new Lessons(scope).rules(before)).toMatchObject([{ text: 'Early.' }]);
});

test('over the limit, the weakest lesson is retired, and never a rule', async () => {
  const scope = newScope();
  await teach(scope, rule('A rule.'));
  for (const text of ['Strong one.', 'Strong one.', 'Weak thing.']) await saveLessons(scope, [lesson(text)]);
  await editLessons(scope, (lessons) => lessons.trim(1));
  expect((await scope.all()).map(({ text }) => text)).toEqual(['A rule.', 'Strong one.']);
});

test('an export is imported whole and once, and a damaged entry or record is skipped with a warning', async () => {
  const [from, to] = [newScope(), newScope()];
  await teach(from, rule('Use tabs.'));
  await saveLessons(from, [lesson('Round prices half up.')]);
  const entries = readExport(await exportLessons(from), 'the file');

  expect(await importLessons(to, [...entries, { text: 7 }, null])).toEqual({ added: 2, known: 0, skipped: 2 });
  expect(await importLessons(to, entries)).toEqual({ added: 0, known: 2, skipped: 0 });
  expect(await to.all()).toEqual(await from.all());

  await sql`update lessons set record = '{' where repository_id = ${to.repositoryId} and id = 1`.execute(held.store.db);
  expect(await to.all()).toMatchObject([{ id: 2 }]);
  expect(to.warnings).toEqual([
    expect.stringMatching(/^Entry 3 was skipped. "text"/),
    expect.stringMatching(/^Entry 4 was skipped/),
    expect.stringContaining('lesson 1 is damaged'),
  ]);
});

test.each([
  ['{"format": ', /not valid JSON/],
  ['[]', /needs "format"/],
  ['{"format": "redgreen-lessons", "version": 2, "lessons": {}}', /Upgrade/],
])('%s is refused with its cause', (text, cause) => {
  expect(() => readExport(text, 'the file')).toThrow(cause);
});
