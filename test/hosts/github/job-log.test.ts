import { failingPart } from '../../../src/hosts/github/webhooks/ci-events.ts';

const stamped = (...lines) => lines.map((line) => `2026-01-02T03:04:05.6789012Z ${line}\r\n`).join('');

test('only the failing step is kept, without time stamps or colours', () => {
  const log = stamped(
    '##[group]Run npm ci',
    'added 9',
    '##[group]Run npm test',
    '\x1b[31m1 failing\x1b[0m',
    '##[error]Exit 1',
    'Cleaning up',
  );
  expect(failingPart(log, [])).toBe('##[group]Run npm test\n1 failing\n##[error]Exit 1\n');
});

test('a log with no error line is kept to its end', () => {
  expect(failingPart(stamped('Killed'), [])).toBe('Killed\n');
});

test('a 300 KB log full of emoji: cut on a character boundary, and the verdict is kept', () => {
  const part = failingPart(`${'😀'.repeat(75_000)}\n##[error]Exit 1`, []);
  expect(Buffer.byteLength(part)).toBeLessThanOrEqual(7000);
  expect(part.replace(/^\ufffd/, '')).toMatch(/^[😀…\n]+##\[error\]Exit 1$/u);
});

test('no cut leaves half a secret', () => {
  expect(failingPart('correct-horse-battery '.repeat(1000), ['correct-horse-battery'])).not.toMatch(/corr|tery/);
});
