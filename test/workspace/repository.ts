import { execFileSync } from 'node:child_process';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { tmpdir } from 'node:os';
import { join } from 'node:path';
import { Mirror } from '../../src/workspace/mirror.ts';

export const MAIN = 'refs/heads/main';
export const AUTHOR = { name: 'Ada', email: 'ada@example.com' };

const folders = [];
afterAll(() => {
  for (const folder of folders) rmSync(folder, { recursive: true, force: true });
});

export function scratchFolder() {
  folders.push(mkdtempSync(join(tmpdir(), 'redgreen-workspace-')));
  return folders.at(-1);
}

/** A bare repository, and an empty mirror for it. */
export class Repository {
  folder = scratchFolder();
  url = join(this.folder, 'origin.git');
  mirror = new Mirror(join(this.folder, 'mirror.git'));

  constructor() {
    mkdirSync(this.url);
    this.git(['init', '--bare', '--quiet', '--initial-branch=main']);
  }

  git(args, input?) {
    const identity = ['-c', `user.name=${AUTHOR.name}`, '-c', `user.email=${AUTHOR.email}`];
    const env = { PATH: process.env.PATH, GIT_DIR: this.url, GIT_CONFIG_NOSYSTEM: '1' };
    return execFileSync('git', [...identity, ...args], { env, input, encoding: 'utf8', stdio: 'pipe' }).trim();
  }

  tip(branch = 'main') {
    return this.git(['for-each-ref', '--format=%(objectname)', `refs/heads/${branch}`]);
  }

  /** Commits exactly these files and bytes. A file is its content, or `{ mode, content }`, or `{ mode, id }`. */
  commit(files, { branch = 'main', parent = this.tip(branch), message = 'Work' } = {}) {
    // One `git fast-import` replaces a process for each file.
    const ref = `refs/heads/${branch}`;
    const entries = Object.entries(files).flatMap(([path, file]) => {
      const { mode, content, id } = file.mode ? file : { mode: '100644', content: file };
      return [`M ${mode} ${id ?? 'inline'} ${quote(path)}\n`, ...(id ? [] : data(content))];
    });
    const script = [
      `reset ${ref}\ncommit ${ref}\nmark :1\ncommitter ${AUTHOR.name} <${AUTHOR.email}> now\n`,
      ...data(message.endsWith('\n') ? message : `${message}\n`),
      `${parent ? `from ${parent}\n` : ''}deleteall\n`,
      ...entries,
      '\nget-mark :1\n',
    ];
    const input = Buffer.concat(script.map((part) => Buffer.from(part)));
    return this.git(['-c', 'core.fsync=none', 'fast-import', '--quiet', '--force', '--date-format=now'], input);
  }

  /** The tree of these files, in the mirror. */
  async tree(files) {
    const sha = this.commit(files);
    await this.mirror.fetch(this, [MAIN]);
    return this.mirror.trees.of(sha);
  }

  hook(name, script) {
    mkdirSync(join(this.url, 'hooks'), { recursive: true });
    writeFileSync(join(this.url, 'hooks', name), `#!/bin/sh\n${script}\n`, { mode: 0o755 });
  }

  async read(tree, path) {
    return (await (await this.mirror.trees.files(tree)).read(path))?.toString();
  }

  async changed(from, to) {
    return (await this.mirror.trees.changes(from, to)).map(({ path }) => path);
  }
}

const data = (content) => [`data ${Buffer.byteLength(content)}\n`, content, '\n'];
const quote = (path) => `"${path.replaceAll(/["\\]/g, '\\$&').replaceAll('\n', '\\n')}"`;

export const executable = (content) => ({ mode: '100755', content });
export const link = (content) => ({ mode: '120000', content });
export const submodule = (digit) => ({ mode: '160000', id: digit.repeat(40) });
