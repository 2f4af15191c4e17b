// Temporary folders, git, and other programs, all with an environment of our own making.
import { execFileSync, spawn } from 'node:child_process';
import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';

/** A folder that a sandbox's unprivileged user can enter. */
export function tempDir(prefix, parent = os.tmpdir()) {
  const dir = fs.realpathSync(fs.mkdtempSync(path.join(parent, prefix)));
  fs.chmodSync(dir, 0o755);
  return dir;
}

export function removeDir(dir) {
  try {
    fs.rmSync(dir, { recursive: true, force: true, maxRetries: 5 });
  } catch {
    execFileSync('chmod', ['-R', 'u+rwX', dir]); // Package caches are often read-only.
    fs.rmSync(dir, { recursive: true, force: true });
  }
}

export function writeFiles(dir, files) {
  for (const [name, content] of Object.entries(files)) {
    fs.mkdirSync(path.dirname(path.join(dir, name)), { recursive: true });
    fs.writeFileSync(path.join(dir, name), content);
  }
}

/**
 * Where the repositories of whole tasks find their programs. CI names the machine's own Node here, as a repository may
 * need one older than Redgreen's; the tests of the toolchains and the sandbox keep to Redgreen's.
 */
export const REPOSITORY_PATH = process.env.TEST_REPOSITORY_PATH ?? process.env.PATH;

/** Enough to find the installed toolchains, and nothing else of the caller's. */
export function bareEnv(home) {
  const env = {
    PATH: REPOSITORY_PATH,
    HOME: home,
    LANG: 'C.UTF-8',
    GIT_CONFIG_NOSYSTEM: '1',
    GIT_TERMINAL_PROMPT: '0',
  };
  const rustup = path.join(os.homedir(), '.rustup');
  if (fs.existsSync(rustup)) env.RUSTUP_HOME = rustup;
  for (const name of ['PYENV_ROOT', 'RUSTUP_HOME', 'RUSTUP_TOOLCHAIN', 'GOROOT']) {
    if (process.env[name]) env[name] = process.env[name];
  }
  return { ...env, RUSTUP_AUTO_INSTALL: '0', GOTOOLCHAIN: 'local' };
}

/** For Redgreen itself. What it compiles outlives the temporary home, so that only its first start pays for that. */
export const productEnv = (home) => ({
  ...bareEnv(home),
  AGENT_RUNTIMES: 'off',
  NODE_COMPILE_CACHE: path.join(import.meta.dirname, '../../node_modules/.cache/compiled'),
});

export const signedBy = (name, email = `${name}@example.test`) => ({
  GIT_AUTHOR_NAME: name,
  GIT_AUTHOR_EMAIL: email,
  GIT_COMMITTER_NAME: name,
  GIT_COMMITTER_EMAIL: email,
});

/** Runs git on a folder on disk. Returns trimmed text, or bytes with `raw`. */
export function git(cwd, args, { input, env, raw } = {}) {
  const fullEnv = { ...bareEnv(cwd), GIT_CONFIG_GLOBAL: os.devNull, ...signedBy('maintainer'), ...env };
  const out = execFileSync('git', args, { cwd, input, env: fullEnv, stdio: 'pipe', maxBuffer: 1 << 28 });
  return raw ? out : out.toString().trim();
}

/** Runs a program to its end; a failure is a result, not an exception. */
export function run([program, ...args], { cwd, env, seconds = 300 }) {
  return new Promise((resolve) => {
    const child = spawn(program, args, { cwd, env, stdio: ['ignore', 'pipe', 'pipe'], timeout: seconds * 1000 });
    const result = { stdout: '', stderr: '' };
    for (const name of ['stdout', 'stderr']) {
      child[name].setEncoding('utf8').on('data', (text) => {
        result[name] += text;
      });
    }
    child.on('error', (error) => resolve({ ...result, code: 127, stderr: error.message }));
    child.on('close', (code) => resolve({ ...result, code }));
  });
}

/** Whether a process with exactly this argument is alive. Linux only. */
export function isRunning(argument) {
  return fs
    .readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .some((pid) => {
      try {
        return fs.readFileSync(`/proc/${pid}/cmdline`, 'utf8').split('\0').includes(argument);
      } catch {
        return false;
      }
    });
}
