import { capturesOf } from '../../src/languages/captures.ts';
import { exitCodeRun } from '../../src/languages/test-run.ts';

test('a value that a recorder cut in the middle of a character is made whole', () => {
  const run = exitCodeRun('check', { exitCode: 1, output: 'Error: boom', refusedHosts: [] });
  const frame = { path: 'a.js', line: 1, function: '', code: '', variables: [{ name: 'face', value: 'a\ud83d' }] };

  const [capture] = capturesOf(run, JSON.stringify({ error: 'boom', frames: [frame] }), '/w');

  expect(capture.frames[0].variables).toEqual([{ name: 'face', value: 'a\ufffd' }]);
});
