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

describe('a Go workspace', () => {
  const module = (name, imported) => ({
    [`${name}/go.mod`]: `module example.test/${name}\n\ngo 1.18\n`,
    [`${name}/inner/a.go`]: `package inner\n${imported ? `import _ "example.test/${imported}/inner"\n` : ''}`,
    [`${name}/inner/a_test.go`]: 'package inner\nimport "testing"\nfunc TestA(t *testing.T) {}\n',
  });
  const files = {
    'go.work': 'go 1.18\nuse (\n./money\n./cart\n./blog\n)\n',
    ...{ ...module('money'), ...module('cart', 'money'), ...module('blog') },
  };
  const begin = useBench({ files, issue: go.issue }, { hostEnv: process.env, searchPath: process.env.PATH });

  test('leaves out the modules that do not import the changed one, if the suite is slow', async () => {
    const task = await begin({ kind: 'review', settings: { limits: { slow_suite_seconds: 0.001 } } });
    await task.propose({ 'money/inner/a.go': 'package inner\n\nconst Cents = 100\n' });
    expect((await task.run('verify')).output).toMatchObject({
      command: 'go test ./money/... ./cart/...',
      passed: 2,
      removed: [],
      leftOut: ['blog'],
    });
  });
});
