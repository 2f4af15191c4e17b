import { sql } from 'kysely';
import { versionOf } from '../../../src/features/learning/lessons/edit.ts';
import { MAX_LESSON_LENGTH } from '../../../src/features/learning/lessons/lesson.ts';
import { resemblesLabel } from '../../../src/hosts/github/webhooks/labels.ts';
import { IGNORE_REASONS, KEPT_EVENTS } from '../../../src/store/ignored.ts';
import { HOSTILE, SECRET, usePages } from './fixture.ts';

const fixture = usePages();
const { lesson, lessonsOf } = fixture;

test('a lesson is edited as a new version, within the limits, then deleted and restored', async () => {
  const repository = await fixture.repository();
  await lesson(repository, 'Use tabs');
  await sql`update lessons set since = now() - interval '1 day' where repository_id = ${repository}`.execute(
    fixture.store.db,
  );
  const maintainer = await fixture.maintainerOf(repository);
  const press = (verb, text, seen = 'Use tabs') =>
    maintainer.press(`/dashboard/repositories/${repository}/lessons/1/${verb}`, {
      ...(text && { text }),
      seen: versionOf(seen),
    });

  for (const text of [' ', 'x'.repeat(MAX_LESSON_LENGTH + 1)])
    expect(await press('edit', text)).toMatchObject({ status: 422, text: expect.stringContaining('not saved') });
  fixture.answer = { ok: false, message: 'See min_role' };
  for (const verb of ['edit', 'delete', 'restore'])
    expect((await press(verb, 'Mine now')).markup).toMatch(/See min_role.*>Mine now<\/textarea>/s);
  fixture.answer = { ok: true, message: '' };

  const edited = 'Use spaces, not [redacted]';
  for (const _ of ['a click', 'a double click'])
    expect((await press('edit', ` Use\r\nspaces, not ${SECRET}`)).status).toBe(303);
  expect((await press('delete')).text).toMatch(/someone else has edited.*Rule 1 taught by maintainer-\d/);
  expect(await lessonsOf(repository)).toEqual([edited]);
  expect(await lessonsOf(repository, new Date(Date.now() - 3_600_000))).toEqual(['Use tabs']);

  for (const verb of ['delete', 'delete', 'restore', 'restore', 'delete'])
    expect((await press(verb, null, edited)).status).toBe(303);
  await lesson(repository, edited);
  expect((await press('restore')).text).toContain('rule 2 says the same');
  const { markup } = await maintainer.send(`/dashboard/audit.jsonl?repository=${repository}`);
  expect(markup.match(/\w+(?=-lesson)/g)).toEqual(['edit', 'delete', 'restore', 'delete']);
});

describe('ignored events', () => {
  const add = (repositoryId, event = {}) =>
    fixture.store.ignored.add({
      repositoryId,
      number: 1,
      sender: 'eve',
      reason: 'not-writer',
      at: new Date(),
      ...event,
    });
  const find = (repositoryIds, reason) =>
    fixture.store.ignored.find({ repositoryIds, reason }, { offset: 0, limit: 999 });

  test('are shown as text, and only to those who may see the repository', async () => {
    const [ours, theirs] = [await fixture.repository('acme/ours'), await fixture.repository('acme/theirs')];
    for (const reason of IGNORE_REASONS) await add(ours, { reason, names: [`${HOSTILE}\0`, 'fix'] });
    await add(theirs, { number: 7 });
    const maintainer = await fixture.maintainerOf(ours);

    const { text, markup } = await maintainer.send('/dashboard/ignored?number=x&reason=y');
    expect(text.match(/acme\/ours #1/g)).toHaveLength(IGNORE_REASONS.length);
    expect([text.includes(HOSTILE), markup.includes('<img'), text.includes('theirs')]).toEqual([true, false, false]);
    expect((await maintainer.send(`/dashboard/ignored?repository=${theirs}`)).status).toBe(404);
    expect((await maintainer.send('/dashboard/ignored?page=9')).location).toBe('/dashboard/ignored?page=1');
    const { text: seventh } = await fixture.operator.send('/dashboard/ignored?number=%237');
    expect(seventh.match(/acme\/\w+ #\d/g)).toEqual(['acme/theirs #7']);
  });

  test('a flood pushes out only its own kind, and one sender only their own', async () => {
    const [repository, { perSender, perRepository }] = [await fixture.repository(), KEPT_EVENTS];
    await add(repository, { reason: 'invalid-settings' });
    await add(repository, { sender: 'ada' });
    for (let number = 1; number <= perSender + 2; number++) await add(repository, { number });
    expect((await find([repository], 'not-writer')).map(({ sender }) => sender)).toEqual([
      ...Array(perSender).fill('eve'),
      'ada',
    ]);

    for (let n = 0; n <= perRepository; n++) {
      await add(repository, { sender: `eve-${n}` });
      await add(`stranger-${n}`, { sender: `eve-${n}`, reason: 'owner' });
    }
    expect(await find([repository])).toHaveLength(perRepository + 1);
    expect(await find([repository], 'invalid-settings')).toHaveLength(1);
    expect(await find(null, 'owner')).toHaveLength(perRepository);
  });

  test('are stored once, and go with their repository for good', async () => {
    const [repository, at, { store }] = [await fixture.repository(), new Date(), fixture];
    for (const time of [new Date(0), at, at, new Date(1)]) await add(repository, { at: time });
    expect(await find([repository])).toMatchObject([{ number: 1, at }]);

    await store.purges.add(repository);
    await store.repositories.purge(repository);
    await add(repository);
    expect(await store.repositories.isKnown(repository)).toBe(false);
  });

  test.each([
    ['agent:fix', ['Agent Fix', 'agent-fix', 'agnet:fix', 'agent', 'Redgreen'], ['bug', 'fix', 'agent: memory', '🤖']],
    ['ai', ['A.I.', 'agent:fix'], ['ui', 'api']],
  ])('only a near miss of the label %s counts as a wrong label', (label, near, others) => {
    expect([...near, ...others].filter((name) => resemblesLabel(name, label))).toEqual(near);
  });
});
