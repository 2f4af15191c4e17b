import fc from 'fast-check';
import { citedCode } from '../../../src/stages/code/cited-code.ts';
import { isRegistryPackage } from '../../../src/stages/code/install-tool.ts';
import { applySuggestions, suggestionIn } from '../../../src/stages/code/suggestions.ts';
import { Repository } from '../../workspace/repository.ts';

test('any lines come out of a suggestion block as they went in', () => {
  const line = fc.string({ unit: fc.constantFrom('a', ' ', '\t', '`', 'é'), maxLength: 6 });
  const property = fc.property(fc.array(line), fc.constantFrom('\n', '\r\n'), (lines, ending) => {
    const fence = '`'.repeat(7);
    expect(suggestionIn(['Try:', `${fence}suggestion`, ...lines, fence, 'Thanks.'].join(ending))).toEqual(lines);
  });
  fc.assert(property, { seed: 1 });
});

test.each([
  'No block.',
  '```js\na\n```',
  '```suggestion\nnever closed',
  '<!--\n```suggestion\na\n```\n-->',
  '````\n```suggestion\na\n```\n````',
  '> ```suggestion\n> a\n> ```',
])('%j holds no suggestion', (comment) => {
  expect(suggestionIn(comment)).toBeNull();
});

test('suggestions land on the reviewed lines and keep every other byte; those that clash are left', async () => {
  const repository = new Repository();
  const file = (...lines) => `\ufeff${lines.join('\r\n')}`;
  const other = { 'b.txt': 'one\n' };
  await repository.tree({ 'a.txt': file('1', '2', '3', '4', '5', '6', '7'), ...other });
  const commit = repository.tip();
  const now = await repository.tree({ 'a.txt': file('1', '2', '3', 'new', '4', '5', '6', '7'), 'b.txt': 'uno\n' });
  const remarks = [
    ['a.txt', 1, 1, ['first', 'and more']],
    ['a.txt', 7, 7, ['last']],
    ['a.txt', 6, 7, ['overlaps']],
    ['a.txt', 5, 5, []],
    ['a.txt', 9, 9, ['beyond the end']],
    ['b.txt', 1, 1, ['edited since']],
    ['c.txt', 1, 1, ['no such file']],
  ].map(([path, from, to, suggestion], id) => ({ id, path, lines: { from, to }, commit, suggestion }));

  const { tree, applied } = await applySuggestions(repository.mirror, now, remarks);

  expect(applied.toSorted()).toEqual([0, 1, 3]);
  expect(await repository.read(tree, 'a.txt')).toBe(file('first', 'and more', '2', '3', 'new', '4', '6', 'last'));
  expect(await repository.changed(now, tree)).toEqual(['a.txt']);
});

test.each(['ms', '@types/node@^24.1', 'requests[socks]>=2,<3', 'example.test/a/b@v1.2.0', 'org.a:b-c:1.0'])(
  '%s may name a package',
  (name) => expect(isRegistryPackage(name)).toBe(true),
);

test.each([
  ...['', '-g', '--registry=x', 'a b', 'a;b', '$(a)', 'a\nb', './a', '/a', 'a/../b', 'a.tgz', 'https://a.test/b'],
  ...['git+ssh:a', 'github:a/b', 'a@file:b', 'a@./b', 'a@~/b'],
])('%j does not', (name) => expect(isRegistryPackage(name)).toBe(false));

test('the coder is shown the lines that the reproducer cites, unless it sees them already', async () => {
  const text = Buffer.from(Array.from({ length: 40 }, (_, row) => `line ${row + 1}`).join('\r\n'));
  const numbered = (from, length) => Array.from({ length }, (_, i) => `${from + i}: line ${from + i}`);
  const files = { entries: [{ path: 'a.js' }, { path: 'src/b.js' }], read: async () => text };
  const notes = {
    reproduce: { summary: 'See a.js:2, `src/b.js:10-21`, src/b.js:900 and /etc/passwd:1.' },
    located: [
      { path: 'a.js', snippet: '2: line 2' },
      { path: 'src/b.js', snippet: numbered(10, 10).join('\n') },
    ],
  };

  const cited = await citedCode({
    state: { notes, attemptBaseTree: 'tree' },
    mirror: { trees: { files: () => files } },
  });

  expect(cited.split('\n')).toEqual(['src/b.js', ...numbered(17, 8)]);
});
