import { settingsSchema } from '../../../src/core/task/settings.ts';
import { Judge } from '../../../src/features/replay/judge.ts';
import { rustEnvironment } from '../../languages/rust/crate.ts';
import { rust } from '../../support/fixtures/ecosystems.ts';
import { neverAborted, useSandbox } from '../../support/sandbox.ts';
import { Repository } from '../../workspace/repository.ts';

const [sandboxes, repository] = [useSandbox({ hostEnv: rustEnvironment }), new Repository()];
const BUGGY = rust.files['src/lib.rs'];
const FIXED = BUGGY.replace('.skip(1)', '');
const inline = (name, total) =>
  `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn ${name}() {\n        assert_eq!(super::total(&[1, 2]), ${total});\n    }\n}\n`;
const treeWith = (lib) => repository.tree({ ...rust.files, 'src/lib.rs': lib });

test("inline tests are hidden, and take the place of a change's own", async () => {
  const { mirror } = repository;
  const base = repository.commit(rust.files);
  const fix = await treeWith(FIXED + inline('first', 3));
  const baselines = { get: async () => null, set: async () => {} };
  const judge = new Judge(
    { base, fix, settings: settingsSchema.parse({}) },
    { repositoryId: 'crate', mirror, sandboxes, baselines, signal: neverAborted },
  );
  const { hidden } = await judge.validate();
  const assess = async (lib) => judge.assess(await mirror.trees.patch(base, await treeWith(lib)), hidden);

  expect(hidden.failToPass).toEqual([expect.stringContaining('tests::first')]);
  expect(await assess(`/// Adds up.\n${FIXED}${inline('mine', 3)}`)).toBeNull();
  expect(await assess(BUGGY + inline('first', 2))).toEqual({ type: 'hidden', tests: hidden.failToPass });
}, 120_000);
