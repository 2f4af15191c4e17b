import { quality } from '../../../src/stages/quality/stage.ts';
import { InstallError } from '../../../src/workspace/checkout-factory.ts';
import { change, pinsAt } from '../../core/pipeline/course.ts';

test('an install that fails after verification is an error to retry, and does not fail the task', async () => {
  const step = { ok: false, command: 'npm ci', output: '503', refusedHosts: [] };
  const checkouts = {
    project: async () => ({ analysers: [{ command: 'eslint .' }] }),
    installed: () => Promise.reject(new InstallError('import', 'It does not install', step)),
  };
  const state = { pins: pinsAt('c0'), candidate: { change: change('tree') } };

  expect(await quality({ state, checkouts, mirror: { trees: { of: async () => 'base' } } })).toEqual({
    status: 'errored',
    reason: 'It does not install: `npm ci` failed.',
  });
});
