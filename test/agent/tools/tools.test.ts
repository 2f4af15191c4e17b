import { bashTool, foldPassingTests } from '../../../src/agent/tools/bash.ts';
import { editTool, writeTool } from '../../../src/agent/tools/edit.ts';
import { readTool } from '../../../src/agent/tools/read.ts';
import { searchTool } from '../../../src/agent/tools/search.ts';
import type { Sandbox } from '../../../src/sandbox/types.ts';
import { neverAborted, sh, useSandbox } from '../../support/sandbox.ts';

const sandboxes = useSandbox();
let sandbox: Sandbox;
beforeEach(async () => {
  sandbox = await sandboxes.open(neverAborted);
});
afterEach(() => sandbox.close());

const policy = (path) => (path.startsWith('locked/') ? `${path} is protected.` : null);
const read = (path, more) => readTool(sandbox).run({ path, ...more });
const search = (pattern, more) => searchTool(sandbox).run({ pattern, ...more });
const bash = (command, timeoutMs = 60_000) => bashTool(sandbox, { timeoutMs }).run({ command });
const edit = (path, old, replacement) => editTool(sandbox, policy).run({ path, old, new: replacement });
const write = (path, content) => writeTool(sandbox, policy).run({ path, content });

const put = (path, stdin) => sandbox.run({ argv: ['tee', `./${path}`], stdin, timeoutMs: 60_000 });
const hexOf = async (path) =>
  (await sandbox.run({ argv: ['cat', `./${path}`], timeoutMs: 60_000 })).stdout.toString('hex');

test('a line with an invisible character is found, edited and written as it is shown', async () => {
  await put('a.txt', 'role = admin\u200b; n = 1\r\n');
  expect(await search('admin<U+200B>')).toContain('a.txt:1:');
  await edit('a.txt', 'admin<U+200B>; n = 1', 'admin<U+200B>; n = 2');
  expect(await read('a.txt')).toBe('1\trole = admin\u200b; n = 2');
  expect(await write('b.txt', '<U+202E>')).toContain('written as the character');
  expect(await hexOf('b.txt')).toBe('e280ae');
  expect(await bash('echo "<U+200B>" > c.txt')).toContain('as that text');
  await edit('c.txt', '<U+200B>', '<U+200B>!');
  expect(await read('c.txt')).toBe('1\t<U+200B>!');
});

describe('paths', () => {
  test.each(['src/größe 表.txt', '-n', '-', "it's $(x) `y` *", 'a\nb/c\n.txt'])('%j is only a name', async (path) => {
    expect(await write(path, 'one\n')).toBe(`Created ${path}.`);
    await edit(`./x/../${path}`, 'one', 'two');
    expect(await read(`${sandbox.root}/${path}`)).toBe('1\ttwo');
    expect(await search('two', { path })).toBe(`${path}:1:two`);
  });

  test('nothing outside the checkout or inside .git is reached, through links either', async () => {
    await sh(sandbox, 'echo canary > ~/canary; mkdir .git; echo canary > .git/config');
    await sh(sandbox, 'ln -s ~ out; ln -s ~/canary file; ln -s ~/new dangling; ln -s .git meta; ln -s loop loop');
    const paths = ['../x', `${sandbox.home}/canary`, 'out/canary', 'out/new/deep', 'file', 'dangling', 'loop'];
    for (const path of [...paths, '.git/config', 'sub/.GIT/x', 'meta/config']) {
      const results = [
        await read(path),
        await search('.', { path }),
        await edit(path, 'canary', 'x'),
        await write(path, 'x'),
      ];
      expect(results).toEqual(Array(4).fill(expect.stringMatching(/^Refused: /)));
    }
    expect(await search('canary', { glob: '**' })).toBe('No matches.');
    expect((await sh(sandbox, 'cat ~/canary .git/config; ls ~/new')).stdout).toBe('canary\ncanary\n');
  });

  test('the policy sees the normalised path, and where a link leads', async () => {
    await sh(sandbox, 'mkdir locked open; ln -s locked door; ln -s open porch');
    expect(await write('./open/../locked//a', 'x')).toBe('Refused: locked/a is protected.');
    expect(await write('door/a', 'x')).toBe('Refused: door/a goes through a link, and locked/a is protected.');
    expect(await write('porch/a', 'x')).toBe('Created open/a.');
  });

  test('what no program could take as an argument is refused beforehand', () => {
    expect(readTool(sandbox).parameters.safeParse({ path: 'a\0' }).success).toBe(false);
    expect(bashTool(sandbox, { timeoutMs: 1 }).parameters.safeParse({ command: 'x'.repeat(50_000) }).success).toBe(
      false,
    );
  });
});

describe('read', () => {
  test('pages through a file', async () => {
    await sh(sandbox, 'seq 1000 > n');
    expect(await read('n', { offset: 7, limit: 2 })).toBe('7\t7\n8\t8\n[1000 lines in all. Continue with offset 9.]');
    expect(await read('n')).toMatch(/400\t400\n.*offset 401\.\]$/);
    expect(await read('n', { offset: 1001 })).toBe('The file ends at line 1000.');
  });

  test('says what it cannot show', async () => {
    await sh(sandbox, 'mkdir .git d; mkfifo pipe; touch empty; head -c 9 /dev/zero > bin; yes | head -c 4200000 > big');
    expect(await read('.')).toBe('big\nbin\nd/\nempty\npipe');
    expect(await read('absent/a')).toBe('absent/a does not exist.');
    expect(await read('pipe')).toBe('pipe is not a regular file.');
    expect(await read('empty')).toBe('(empty file)');
    expect(await read('bin')).toBe('bin is a binary file.');
    expect(await read('big')).toMatch(/over 4 MiB/);
  });
});

test('search honours .gitignore and globs, and bounds its output', async () => {
  await sh(sandbox, 'echo out > .gitignore; for f in a.js b.md .rc out; do echo "--Sum" > $f; done; seq 500 > n');
  expect(await search('--sum')).toBe('.rc:1:--Sum\na.js:1:--Sum\nb.md:1:--Sum');
  expect(await search('Sum', { glob: '*.md' })).toBe('b.md:1:--Sum');
  expect(await search('\\d')).toMatch(/n:20:20\n\[n has more matches/);
  expect(await search('\\d', { path: 'n' })).toMatch(/n:100:100\n\[Only the first 100/);
  expect(await search('sum(')).toMatch(/^The search failed: .*regex/s);
});

test('bash gives plain output in order, and how the command ended', async () => {
  expect(await bash("echo a; echo b >&2; printf '\\033[31mc\\0\\n'; exit 3")).toBe('a\nb\nc\0\n[exit 3]');
  expect(await bash('if')).toMatch(/syntax error/);
  expect(await bash('sleep 5', 100)).toBe('[timed out after 0.1 s]');
});

describe('edit and write', () => {
  const encodings = {
    'UTF-8 with a BOM': (text) => Buffer.from(`\uFEFF${text}`),
    'Latin-1': (text) => Buffer.from(text, 'latin1'),
    'UTF-16LE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le'),
    'UTF-16BE': (text) => Buffer.from(`\uFEFF${text}`, 'utf16le').swap16(),
  };

  test.each(Object.entries(encodings))('keep CRLF and %s', async (_, encode) => {
    await put('a.txt', encode('größe\r\nb\r\nc'));
    expect(await edit('a.txt', 'größe\nb\n', 'größe\né\n')).toBe('Edited a.txt at line 1.');
    expect(await hexOf('a.txt')).toBe(encode('größe\r\né\r\nc').toString('hex'));
    expect(await write('a.txt', 'ü\n')).toBe('Replaced a.txt.');
    expect(await hexOf('a.txt')).toBe(encode('ü\r\n').toString('hex'));
  });

  test('keep the mode', async () => {
    await sh(sandbox, 'echo "echo a" > run; chmod +x run');
    await edit('run', 'a', 'b');
    expect(await bash('./run')).toBe('b\n[exit 0]');
  });

  test('leave the file alone when they cannot do as asked', async () => {
    const bytes = Buffer.from('const é = 1;\nconst b = 2;\n', 'latin1');
    await put('a.js', bytes);
    expect(await edit('a.js', 'const', 'let')).toMatch(/occurs at lines 1, 2\./);
    expect(await edit('a.js', 'const b = 3;', 'x')).toMatch(/nearest lines:\n1\tconst é = 1;\n2\tconst b = 2;$/);
    expect(await edit('a.js', 'é', '表')).toMatch(/not UTF-8/);
    expect(await edit('a.js', 'é', 'é')).toMatch(/the same/);
    expect(await write('a.js/b', 'x')).toMatch(/^Could not write/);
    expect(await hexOf('a.js')).toBe(bytes.toString('hex'));
  });

  test('report a syntax error only if they caused it', async () => {
    expect(await write('a.js', 'f(1);\ng(2);\n')).toBe('Created a.js.');
    expect(await edit('a.js', '2)', '2')).toMatch(/syntax error near line 2:\n1\tf\(1\);\n2\tg\(2;$/);
    expect(await edit('a.js', '1', '3')).toBe('Edited a.js at line 1.');
    expect(await write('b.py', 'def f(:\n')).toMatch(/syntax error/);
  });
});

test.each(['   ✓ adds', 'ok 7 - adds', '--- PASS: TestAdd (0.00s)', 'a.py::adds PASSED  [ 5%]', 'test adds ... ok'])(
  'a long run of lines like "%s" is shortened, and a short one and the failures stay',
  (line) => {
    const times = (count) => Array(count).fill(line);
    const output = [...times(12), 'not ok 8', ...times(50)].join('\n');
    const kept = [...times(12), 'not ok 8', ...times(3), '[47 more lines of passing tests.]'];
    expect(foldPassingTests(output).split('\n')).toEqual(kept);
  },
);
