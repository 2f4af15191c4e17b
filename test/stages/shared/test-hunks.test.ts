import { settingsSchema } from '../../../src/core/task/settings.ts';
import { detectProject } from '../../../src/languages/detect.ts';
import { splitTests } from '../../../src/stages/shared/test-hunks.ts';
import { MAIN, Repository } from '../../workspace/repository.ts';

const repository = new Repository();
const code = (value) => `pub fn one() -> u8 {\n    ${value}\n}\n`;
const tests = (...names) =>
  `\n#[cfg(test)]\nmod tests {\n${names.map((name) => `    #[test]\n    fn ${name}() {}\n`).join('')}}\n`;
const notATest = '#[cfg(not(test))]\nfn real() {}\n';

test.each([
  ['a test and a fix', code(0) + tests('a'), code(1) + tests('a', 'b'), code(0) + tests('a', 'b')],
  ['a first test and a fix', code(0), code(1) + tests('a'), code(0) + tests('a')],
  ['a test alone', code(0), code(0) + tests('a'), code(0) + tests('a')],
  ['code that tests leave out', code(0) + tests('a'), code(0) + notATest + tests('a'), code(0) + tests('a')],
])('keeps only the test hunks of %s', async (_, before, after, expected) => {
  const { trees } = repository.mirror;
  const base = repository.commit({ 'Cargo.toml': '', 'src/lib.rs': before });
  const head = repository.commit({ 'Cargo.toml': '', 'src/lib.rs': after });
  await repository.mirror.fetch(repository, [MAIN]);
  const project = await detectProject(await trees.files(base), settingsSchema.parse({}));

  const { tree, rest } = await splitTests(trees, project, base, head);

  expect(String(await (await trees.files(tree)).read('src/lib.rs'))).toBe(expected);
  expect(rest).toHaveLength(after === expected ? 0 : 1);
});
