import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { commitMessage } from '../../src/messages/commit-message.ts';
import { CLOSES, FLOODS, hostile, MENTIONS } from './markdown.ts';

function message({ title = 'Mend the sum', summary = '', template = null, issue = 7, paths = [], kind = 'fix' }) {
  const state = { kind, candidate: { change: { title, summary } } };
  const task = { state, brief: { title: 'The sum is off' }, settings: { commit_template: template } };
  return commitMessage({ task, issue, paths, author: { name: 'Bot', email: 'bot@example.com' } });
}

test('has a title, a wrapped summary and the issue', () => {
  const summary = 'The loop began at one, so the first number was never added to the total of the list.';
  expect(message({ summary })).toBe(
    'Mend the sum\n\nThe loop began at one, so the first number was never added to the total\nof the list.\n\nRefs #7\n',
  );
  expect(message({ title: '', issue: null })).toBe('The sum is off\n');
});

test.each([
  [['src/Sum.js'], 'sum'],
  [['src/math/a.js', 'src/math/deep/b.js'], 'math'],
  [['a.js', 'src/b.js'], 'repo'],
  [[], 'repo'],
])("fills the repository's template for %j", (paths, scope) => {
  const template = '{type}({scope}): {lower_title}\n\n{summary}\n\nSigned-off-by: {author}';
  expect(message({ template, paths, kind: 'feature', summary: '{author} $&' })).toBe(
    `feat(${scope}): mend the sum\n\n{author} $&\n\nSigned-off-by: Bot <bot@example.com>\n`,
  );
});

test.each(['Co-authored-by:: A', 'Change-Id: I1', 'Cc : a'])('git finds no trailer in %j', (summary) => {
  const input = message({ summary, issue: null });
  expect(execFileSync('git', ['interpret-trailers', '--parse'], { input, encoding: 'utf8' })).toBe('');
});

test("a title does not complete the template's closing keyword", () => {
  expect(message({ template: '{type}: {lower_title}', title: '#12 crashes' })).toBe('fix: issue #12 crashes\n');
});

test('whatever a model writes, it mentions, closes, skips, signs and commands nothing', () => {
  const templates = fc.constantFrom(null, '{type}: {title}\n\n{summary}');
  const property = fc.property(hostile, hostile, templates, (title, summary, template) => {
    const text = message({ title, summary, template });
    const [subject, gap, ...body] = text.split('\n');
    expect([text.isWellFormed(), gap, Buffer.byteLength(subject) <= 205]).toEqual([true, '', true]);
    for (const pattern of [MENTIONS, CLOSES, /\[skip ci\]|-by *:|skip-checks:|^\s*\/agent|\0/im]) {
      expect(text).not.toMatch(pattern);
    }
    expect(body.join('\n')).not.toMatch(/^[a-z\d-]+ *:(?![/:])/im);
  });
  fc.assert(property, { seed: 1, numRuns: 1000 });
});

test('a flood is cut to size', () => {
  for (const flood of FLOODS) expect(Buffer.byteLength(message({ title: flood, summary: flood }))).toBeLessThan(2300);
});
