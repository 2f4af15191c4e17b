import { execFileSync } from 'node:child_process';
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { summarise } from '../../src/core/pipeline/progress.ts';
import { passed } from '../../src/core/task/outcome.ts';
import { toPlainText } from '../../src/hosts/terminal/screen.ts';
import { commentHints } from '../../src/messages/action-hints.ts';
import { stopNotice } from '../../src/messages/stop-notice.ts';
import { broken, distinctFailures, FROZEN, found, OVERRUN, ruled, run, times } from '../core/pipeline/simulation.ts';

const frozen = { ...FROZEN, files: [{ path: 'check.js', blob: 'b', hunks: [] }] };
const reproduce = passed({ status: 'red', tree: 'red', frozen });
const adding = (line, end = '\n') =>
  `diff --git a/check.js b/check.js\n--- a/check.js\n+++ b/check.js\n@@ -1,2 +1,3 @@\n one${end}+${line}${end} ${end}`;
const GIVES_UP = { verify: distinctFailures(3) };

function noticeOf(script, patches = {}) {
  const { state } = run({ reproduce, ...script });
  const progress = { ...summarise(state), task: { state }, bill: { calls: 0 } };
  return stopNotice(progress, state.stop, commentHints(state.kind), {
    change: '+changed',
    test: adding('two'),
    ...patches,
  });
}

test('the likeliest place is never a test', () => {
  const located = passed(
    ['check.js', 'test/a.test.js', 'a.js'].map((path) => ({ path, snippet: '', definitions: [] })),
  );
  expect(noticeOf({ ...GIVES_UP, locate: times(4, () => located) })).toContain('the likeliest place is `a.js`');
});

test('a spent budget lists the attempts, with the one that it interrupted', () => {
  expect(noticeOf({ verify: [broken('assertion'), OVERRUN] })).toMatch(
    /1\. Fix it\. It failed: assertion\..*\n2\. Fix it\. It had passed `guard` when the task stopped\..*The failing test/s,
  );
  expect(noticeOf({ reproduce: OVERRUN }, { test: '' })).toContain('with the reproduce stage still to finish');
});

test("a gate's objections are listed when a person must decide", () => {
  const objection = found('high', { title: 'Breaks callers' });
  expect(noticeOf({ reviewer: [objection, objection], arbiter: ruled('ask_human') })).toMatch(
    /1\. Fix it\. The reviewer objected: Breaks callers\..*\n2\. Fix it\. The reviewer objected/,
  );
});

test('tests that could not be used are listed, and do not suggest that the bug is fixed', () => {
  const submissions = ['One', 'Two'].map((summary) => ({ summary, reason: 'It does not load.' }));
  const notice = noticeOf({ reproduce: broken('patch', { submissions }) }, { test: '' });
  expect(notice).toContain('1. One. It does not load.\n2. Two. It does not load.\n\nTo try again');
});

test.each(['\n', '\r\n'])('the offered test applies with the command beside it, where lines end in %j', (end) => {
  const notice = noticeOf(GIVES_UP, { test: adding('\t``` @two <b>', end) });
  const [, command, patch] = /run `git (.*?)`.*?````diff\n(.*?)\n````/s.exec(notice);
  const cwd = mkdtempSync(join(tmpdir(), 'patch-'));
  try {
    writeFileSync(join(cwd, 'check.js'), `one${end}${end}`);
    writeFileSync(join(cwd, 'test.patch'), patch);
    execFileSync('git', command.split(' '), { cwd });
    expect(readFileSync(join(cwd, 'check.js'), 'utf8')).toBe(`one${end}\t\`\`\` @two <b>\n${end}`);
  } finally {
    rmSync(cwd, { recursive: true });
  }
  expect(toPlainText(notice)).toContain(patch);
});

test.each([
  ['a secret', `ghp_${'a1'.repeat(18)}`, 'possible secret'],
  ["the operator's masked secret", '[redacted]', 'possible secret'],
  ['an invisible character', 'a\u200Bb', 'cannot be shown'],
  ['too much text', 'word '.repeat(13_000), 'too long'],
])('a test with %s is named, and not shown', (_, line, reason) => {
  const notice = noticeOf(GIVES_UP, { test: adding(line) });
  expect(notice).toMatch(new RegExp(`a test in \`check.js\`.*${reason}`));
  expect(notice).not.toContain('git apply');
});

test('a long change gives way to the test, and the comment keeps its last lines', () => {
  const test = adding('word '.repeat(9000));
  const notice = noticeOf(GIVES_UP, { test, change: '+line\n'.repeat(20_000) });
  expect(Buffer.byteLength(notice)).toBeLessThan(64_000);
  expect([notice.includes(test), notice.includes('The last change')]).toEqual([true, true]);
});

test('a change that the guard or push protection refused for a secret is not shown', () => {
  expect(noticeOf(GIVES_UP)).toContain('+changed');
  expect(noticeOf({ guard: distinctFailures(3) })).toContain('+changed');
  const leak = broken('patch', { detail: 'a.js:1 adds what looks like a secret' });
  expect(noticeOf({ guard: times(3, () => leak) })).not.toContain('+changed');
  expect(noticeOf({ deliver: broken('patch', { detail: 'Push cannot contain secrets' }) })).not.toContain('```diff');
});
