import { settingsSchema } from '../../../src/core/task/settings.ts';
import { casesOf, findFixes } from '../../../src/features/replay/commits.ts';
import { MAIN, Repository } from '../../workspace/repository.ts';

const [repository, settings] = [new Repository(), settingsSchema.parse({})];
const { mirror } = repository;
const lib = (value, test) =>
  `pub fn one() -> u8 {\n    ${value}\n}\n\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn ${test}() {}\n}\n`;
const commit = (text, message, more = {}) =>
  repository.commit({ 'Cargo.toml': '', 'src/lib.rs': text, ...more }, { message });

commit(lib(0, 'a'), 'Begin');
const inline = commit(lib(1, 'b'), 'Return one\n\nIt was zero.');
commit(lib(2, 'b'), 'Only code');
const onlyTests = commit(lib(2, 'c'), 'Only tests');
const apart = commit(lib(3, 'c'), 'Return three (#7)', { 'tests/three.rs': '' });
beforeAll(() => mirror.fetch(repository, [MAIN]));

const { signal } = new AbortController();

test('a fix changes source and tests together, inline or apart', async () => {
  const small = { ...settings, limits: { ...settings.limits, lines: 2 } };

  expect(await findFixes(mirror, apart, settings, 9, signal)).toEqual([apart, inline]);
  expect(await findFixes(mirror, apart, settings, 1, signal)).toEqual([apart]);
  expect(await findFixes(mirror, apart, small, 9, signal)).toEqual([apart]);
  await expect(findFixes(mirror, apart, settings, 9, AbortSignal.abort())).rejects.toThrow('aborted');
});

test("cases come oldest first, with the issue's text if it is known, and from before any task that made them", async () => {
  const issues = new Map([[apart, { title: 'It is not three', body: 'Why?' }]]);
  const maker = { brief: { title: 'Other' }, state: { commit: { message: 'Return three\n' } }, createdAt: new Date(5) };

  const cases = await casesOf(mirror, [apart, inline, apart], { settings, issues, tasks: [maker] }, signal);

  expect(cases).toMatchObject([
    { fix: inline, text: 'commit', issue: { title: 'Return one', body: 'It was zero.' } },
    { fix: apart, base: onlyTests, text: 'issue', issue: { title: 'It is not three' }, before: new Date(5) },
  ]);
  expect(+cases[0].before).toBeGreaterThan(5);
});
