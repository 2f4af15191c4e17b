import { randomBytes } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import { CaptureError, Checkout } from '../../src/workspace/checkout.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { executable, link, Repository, submodule } from './repository.ts';

const sandboxes = useSandbox();
const repo = new Repository();

async function checkOut(files, script = '') {
  const checkout = new Checkout(await sandboxes.open(neverAborted), repo.mirror);
  await checkout.switchTo(await repo.tree(files));
  expect(await sh(checkout.sandbox, `set -e\n${script}`)).toMatchObject({ exitCode: 0 });
  return checkout;
}

async function expectCapture({ before, script, listed = [], after }) {
  const captured = await (await checkOut(before, script)).capture(listed);
  expect(await repo.mirror.trees.diff(await repo.tree(after), captured)).toBe('');
}

describe('a capture keeps every byte', () => {
  test('of line endings, byte order marks, other encodings and binary files', () =>
    expectCapture({
      before: { crlf: '\ufeffa\r\nb\r\n', latin: Buffer.from([0xe9, 10]), bin: Buffer.from([0, 1]), end: 'a\n' },
      script: String.raw`sed -i s/b/c/ crlf; printf '\350 \n' >>latin; printf '\0\377' >bin; printf a >end`,
      after: {
        crlf: '\ufeffa\r\nc\r\n',
        latin: Buffer.from([0xe9, 10, 0xe8, 32, 10]),
        bin: Buffer.from([0, 255]),
        end: 'a',
      },
    }));

  test('of odd paths', async () => {
    const names = ['größe 表.ts', '-rf', ':(top)x', '*', 'a"b\\c', 'new\nline', ' lead', '$(id)'];
    const checkout = await checkOut({ 'ö old': '1' }, "echo >unlisted; printf 2 >'ö old'");
    await checkout.sandbox.run({ argv: ['touch', '--', ...names], timeoutMs: 60_000 });
    const empty = Object.fromEntries(names.map((name) => [name, '']));
    expect(await checkout.capture(names)).toBe(await repo.tree({ 'ö old': '2', ...empty }));
  });

  test('of modes, links, deletions, and files that become folders', () =>
    expectCapture({
      before: { run: 'x', tool: executable('x'), to: link('run'), gone: 'x', file: 'x', 'dir/a': 'x', plain: 'x' },
      script: `chmod +x run; chmod -x tool; ln -sfn ../outside to; rm -r gone file dir; ln -sf run plain
        mkdir file; printf y >file/a; printf y >dir`,
      listed: ['file/a', 'dir'],
      after: { run: executable('x'), tool: 'x', to: link('../outside'), 'file/a': 'y', dir: 'y', plain: link('run') },
    }));

  test('of a submodule pointer and an LFS pointer', () => {
    const kept = { '.gitattributes': '*.psd filter=lfs -text\n', 'a.psd': 'oid sha256:0\n', sub: submodule('1') };
    return expectCapture({ before: kept, script: 'touch a.psd b', listed: ['b'], after: { ...kept, b: '' } });
  });
});

describe('with line endings in .gitattributes', () => {
  const attributes = { '.gitattributes': '*.bat text eol=crlf\n*.sh text eol=lf\n' };

  test('files are converted as in any clone', () =>
    expectCapture({
      before: { ...attributes, 'a.bat': 'a\nb\n' },
      script: String.raw`test "$(wc -c <a.bat)" = 6; sed -i s/b/c/ a.bat; printf 'x\r\n' >new.sh`,
      listed: ['new.sh'],
      after: { ...attributes, 'a.bat': 'a\nc\n', 'new.sh': 'x\n' },
    }));

  test('a file that was committed with CRLF all the same changes only where it is edited', () =>
    expectCapture({
      before: { ...attributes, 'a.bat': 'a\r\nb\r\n', 'b.sh': 'a\r\n', 'c.sh': 'a\r\n' },
      script: 'sed -i s/b/c/ a.bat; touch -d tomorrow b.sh; rm c.sh',
      after: { ...attributes, 'a.bat': 'a\r\nc\r\n', 'b.sh': 'a\r\n' },
    }));
});

test('a new file is taken only if it is listed, and an ignored one only by its own name', async () => {
  const ignore = { '.gitignore': 'coverage/\nnode_modules/\n*.log\n' };
  const script = `mkdir -p coverage lib data node_modules/a
    touch coverage/x coverage/y debug.py lib/a lib/b data/a data/b.log c.log d.log node_modules/a/b`;
  const checkout = await checkOut(ignore, script);
  const captured = await checkout.capture(['./lib/a', 'coverage/x', 'missing', 'c.log', 'data', 'node_modules']);
  expect(captured).toBe(await repo.tree({ ...ignore, 'lib/a': '', 'coverage/x': '', 'c.log': '', 'data/a': '' }));
  expect(await checkout.leftOut()).toEqual(['debug.py', 'lib/b']);
  expect(await checkout.ignoredIn(['data', 'node_modules'])).toEqual(['data/b.log', 'node_modules/']);
  expect(await checkout.capture()).toBe(await repo.tree(ignore));
});

test('an ignored file that is in the tree is checked out, and its edits are taken', () =>
  expectCapture({
    before: { '.gitignore': 'out/\n', 'out/a': '1\n', 'out/b': '1\r\n' },
    script: 'sed -i s/1/2/ out/a out/b',
    after: { '.gitignore': 'out/\n', 'out/a': '2\n', 'out/b': '2\r\n' },
  }));

test.each([
  ['commits', 'touch scratch; git add -A; git commit -qm Mine'],
  ['commits and resets', 'git commit -qam Mine; git reset -q HEAD~'],
  ['hides a file from the index', 'git update-index --assume-unchanged a; echo new >>.git/info/exclude'],
  ['edits the config', 'git config core.autocrlf true; git config core.fileMode false; git config diff.noprefix true'],
  ['breaks the config', 'echo [ >>.git/config; echo [ >~/.gitconfig'],
  ['sets a filter', 'git config filter.x.clean "echo other"; echo "* filter=x" >.git/info/attributes'],
  ['leaves a lock', 'touch .git/index.lock'],
  ['removes the repository', 'rm -rf .git'],
])('the capture and the next switch are the same when a model %s', async (_, script) => {
  const edits = String.raw`mkdir -p .git/info; printf '2\r\n' >a; chmod +x b; touch new`;
  const checkout = await checkOut({ a: '1\n', b: '' }, `${edits}\n${script}`);
  expect(await checkout.capture(['new'])).toBe(await repo.tree({ a: '2\r\n', b: executable(''), new: '' }));
  const other = await repo.tree({ a: '3\n' });
  await checkout.switchTo(other);
  expect(await checkout.capture()).toBe(other);
});

test('git works in the checkout, and shows the edits alone', async () => {
  const checkout = await checkOut({ a: '1\n', b: '1\n' }, 'echo 2 >a');
  expect((await sh(checkout.sandbox, 'git status --short; git show HEAD:a')).stdout).toBe(' M a\n1\n');
});

test.each([
  ['is too large', 'head -c 22000000 /dev/urandom >big', 'big', 'larger than 20 MB'],
  ['lists a path outside', '', '../x', 'outside repository'],
  ['lists an empty path', '', '', 'empty string'],
  ['lists a path with NUL', '', 'a\0b', 'NUL'],
  ['has a name that is .git elsewhere', 'mkdir GIT~1; touch GIT~1/x', 'GIT~1/x', /invalid path/i],
])('a change that %s is refused with the reason', async (_, script, path, reason) => {
  const capture = (await checkOut({ a: '' }, script)).capture([path]);
  await expect(capture).rejects.toThrow(CaptureError);
  await expect(capture).rejects.toThrow(reason);
});

describe('switching', () => {
  test('a restored sandbox takes the new tree, and keeps what was installed', async () => {
    const key = { repositoryId: '1', name: 'warm' };
    await (await checkOut({ a: '1', b: '1', c: '1' }, 'printf x >installed; printf 9 >c')).sandbox.snapshot(key);
    const checkout = new Checkout(await sandboxes.restore(key, neverAborted), repo.mirror);
    const tree = await repo.tree({ a: '2', c: '1' });
    await checkout.switchTo(tree);
    expect((await sh(checkout.sandbox, 'cat *; git status --short')).stdout).toBe('21x?? installed\n');
    expect(await checkout.capture()).toBe(tree);
  });

  test('no object is lost while a busy sandbox keeps them waiting', async () => {
    const sandbox = await sandboxes.open(neverAborted);
    const checkout = new Checkout({ run: (command) => sleep(200).then(() => sandbox.run(command)) }, repo.mirror);
    const tree = await repo.tree({ large: randomBytes(1 << 20) });
    await checkout.switchTo(tree);
    expect(await checkout.capture()).toBe(tree);
  });

  test('ends when the task is stopped, though the objects were never read', async () => {
    const stop = new AbortController();
    const checkout = new Checkout(await sandboxes.open(stop.signal), repo.mirror);
    await checkout.switchTo(await repo.tree({}));
    stop.abort(new Error('Stopped'));
    await expect(checkout.switchTo(await repo.tree({ large: randomBytes(1 << 20) }))).rejects.toThrow('Stopped');
  });
});
