import { submit } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const LINT = '! grep -w var limit.js';
const begin = useBench({ files: { 'limit.js': 'var limit;\n' }, issue: { title: 'Lint is red', body: '' } });

test.each([
  ['has no tests', null, { status: 'proven' }],
  ['has a suite that fails anyway', 'false', { status: 'unproven', reason: expect.stringContaining('No test of') }],
])('a check that now passes, in a repository that %s', async (_, test, proof) => {
  const task = await begin({ kind: 'check', settings: { lint: LINT, test } });
  task.model.on('reproduce', submit({ command: LINT }));
  task.state.measurement = (await task.run('reproduce')).output.measurement;

  await task.propose({ 'limit.js': 'let limit;\n' });

  expect((await task.run('verify')).output.proof).toMatchObject(proof);
});
