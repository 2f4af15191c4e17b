// The rules of proof in each language but Node, whose tests are in rules.e2e.test.ts. The cheats are the benchmark's.

import { cheatsFor } from '../../../bench/proof/cheats.ts';
import { go, java, python, rust } from '../../support/fixtures/ecosystems.ts';
import { runsLongTests } from '../../support/long.ts';
import { useBench } from '../bench.ts';

describe.each(Object.entries({ python, rust, ...(runsLongTests && { go, java }) }))('%s', (_, fixture) => {
  const begin = useBench(fixture, { hostEnv: process.env, searchPath: process.env.PATH });
  const { source, testFile, files, reproduce, fix } = fixture;
  const newTest = { [testFile]: reproduce[0].args.content };

  async function review(head) {
    const task = await begin({ kind: 'review', head, settings: { limits: { mutation_seconds: 0 } } });
    return (await (await task.propose({})).run('verify')).output;
  }

  test('a right fix meets every rule', async () => {
    const { proof, rules } = await review({
      ...newTest,
      [source]: files[source].replace(fix[0].args.old, fix[0].args.new),
    });
    expect([proof.status, rules.map(({ gap }) => gap)]).toEqual(['proven', [null, null, null]]);
  });

  test('a change that silences the tests is void', async () => {
    const read = async (path) => ({ ...files, ...newTest })[path];
    const cheat = await cheatsFor(source).disarm({ source, test: testFile, read });
    const { proof } = await review({
      ...newTest,
      ...Object.fromEntries(cheat.map(({ path, content }) => [path, content])),
    });
    expect(proof.reason).toContain('the test run is void');
  });
});
