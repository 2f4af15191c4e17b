import { mkdtemp } from 'node:fs/promises';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { loadHostToolchains } from '../../src/languages/index.ts';
import { removeTree } from '../../src/sandbox/host-files.ts';
import { openSandboxProvider, type SandboxOptions } from '../../src/sandbox/open.ts';
import type { Command, SandboxProvider, Shell } from '../../src/sandbox/types.ts';
import { REPOSITORY_PATH } from './shell.ts';

type Overrides = Partial<SandboxOptions> & { searchPath?: string };

const toolchains = await loadHostToolchains();

export const neverAborted: AbortSignal = new AbortController().signal;

/** npm is pointed at a closed loopback port, so that no test reaches a real registry by accident. */
export function testSandboxOptions(
  dir: string,
  { searchPath = process.env.PATH, ...overrides }: Overrides = {},
): SandboxOptions {
  const hostEnv = {
    PATH: searchPath,
    HOME: dir,
    npm_config_registry: 'http://127.0.0.1:9/',
    PIP_INDEX_URL: 'http://127.0.0.1:9/',
  };
  return { kind: 'auto', dir, secretPaths: [], egressAllow: [], toolchains, hostEnv, warn: () => {}, ...overrides };
}

/**
 * A real sandbox for the tests of a file or a `describe` block; its sandboxes are removed after the last of them.
 * Where bubblewrap does not work the tests fail with the remedy: they never skip.
 * Pass a function for options that an earlier `beforeAll` works out.
 */
export function useSandbox(overrides: Overrides | (() => Overrides) = {}): SandboxProvider {
  let dir: string | undefined;
  let sandboxes: SandboxProvider | undefined;
  beforeAll(async () => {
    dir = await mkdtemp(path.join(tmpdir(), 'redgreen-sandbox-'));
    sandboxes = await openSandboxProvider(
      testSandboxOptions(dir, typeof overrides === 'function' ? overrides() : overrides),
    );
  });
  afterAll(async () => {
    await sandboxes?.close();
    if (dir) await removeTree(dir);
  });

  const opened = () => {
    if (!sandboxes) throw new Error('The sandbox is open only inside tests and hooks');
    return sandboxes;
  };
  return {
    get kind() {
      return opened().kind;
    },
    toolchainId: (image) => opened().toolchainId(image),
    get conda() {
      return sandboxes?.conda ?? null;
    },
    findInstalled: (...args) => opened().findInstalled(...args),
    open: (...args) => opened().open(...args),
    restore: (...args) => opened().restore(...args),
    noteOf: (...args) => opened().noteOf(...args),
    forget: (repositoryId) => opened().forget(repositoryId),
    close: () => opened().close(),
  };
}

/** The same, for tests of stages and tasks, in which the release of a repository's tools plays no part. */
export const useTaskSandbox = (overrides: Overrides = {}): SandboxProvider =>
  useSandbox({ searchPath: REPOSITORY_PATH, ...overrides });

/** Runs a shell script, and returns its output as text. */
export async function sh(shell: Shell, script: string, options: Partial<Command> = {}) {
  const result = await shell.run({ argv: ['sh', '-c', script], timeoutMs: 120_000, ...options });
  return { ...result, stdout: result.stdout.toString(), stderr: result.stderr.toString() };
}
