import { useBench } from '../../stages/bench.ts';
import { rust } from '../../support/fixtures/ecosystems.ts';
import { submit, write } from '../../support/model/steps.ts';
import { rustEnvironment } from './crate.ts';

const begin = useBench(rust, { hostEnv: rustEnvironment });
const LIB = 'src/lib.rs';
const BUGGY = rust.files[LIB];
const FIXED = BUGGY.replace('.skip(1)', '');
const inline = (total) =>
  `\n#[cfg(test)]\nmod tests {\n    #[test]\n    fn first() {\n        assert_eq!(super::total(&[1, 2]), ${total});\n    }\n}\n`;

test('a test in the same file as its bug is frozen alone, guarded and proven', async () => {
  const task = await begin();
  task.model.on('reproduce', write(LIB, FIXED + inline(3)), submit({ files: [LIB] }));

  const { output } = await task.run('reproduce');

  expect(await task.read(output.tree, LIB)).toBe(BUGGY + inline(3));
  expect(output.frozen.tests).toMatchObject([{ name: 'tests::first' }]);

  await task.freeze(output).propose({ [LIB]: BUGGY + inline(2) });
  expect((await task.run('guard')).status).toBe('failed');

  await task.propose({ [LIB]: FIXED + inline(3) });
  expect((await task.run('guard')).status).toBe('passed');
  expect((await task.run('verify')).output).toMatchObject({
    proof: { status: 'proven', command: 'cargo test --lib' },
    added: ['tests::first'],
  });
}, 120_000);
