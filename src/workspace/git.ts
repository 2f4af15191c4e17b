import { createHash, randomUUID } from 'node:crypto';
import { statSync } from 'node:fs';
import { rm, writeFile } from 'node:fs/promises';
import { join } from 'node:path';
import { execa, type ResultPromise } from 'execa';
import { LRUCache } from 'lru-cache';
import { CA_VARIABLES, readCertificates, SYSTEM_BUNDLES } from '../lib/certificates.ts';
import { turnToSpawn } from '../lib/turn-to-spawn.ts';

export const GIT_TIMEOUT_MS = 15 * 60_000;
const CACHE_BYTES = 32 * 1024 * 1024;
/** A task asks the same of a few trees again and again. Values expire soon, since a large tree's listing takes megabytes. */
const RECENT_VALUES = { max: 48, ttl: 60_000, ttlAutopurge: true, updateAgeOnGet: true };
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

const SPAWN_OPTIONS = { extendEnv: false, reject: false, stripFinalNewline: false, timeout: GIT_TIMEOUT_MS } as const;

/** How git finds the network and its own programs. Nothing else of the operator's environment or config applies. */
const INHERITED_VARIABLES = /^(PATH|GIT_EXEC_PATH|GIT_SSL_CA(INFO|PATH)|SSL_CERT_(FILE|DIR)|(https?|no|all)_proxy)$/i;

const CONFIG = {
  'core.hooksPath': '/dev/null',
  'core.quotePath': 'false',
  'core.protectHFS': 'true',
  'core.protectNTFS': 'true',
  // By default git syncs neither loose objects nor refs, and an empty one after a power cut would break the mirror.
  'core.fsync': 'committed',
  // Turn garbage collection off, because trees of work in progress have no ref and must survive a fetch.
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': '120',
};

/** Takes a tree and a command. Spawning one shell costs this process a third of what spawning git three times does. */
const ON_INDEX = 'git read-tree "$1"; shift; git "$@"';

export class GitError extends Error {
  override readonly name = 'GitError';
}

export interface GitOptions {
  readonly input?: string | Uint8Array;
  readonly env?: Readonly<Record<string, string>>;
  /** Git reads these from its environment, so that a credential is in no argument and no file. */
  readonly config?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  /** The output depends only on the object ids in the command, so it may come from the cache. */
  readonly isCacheable?: true;
  /** A hash of anything else that a cacheable output depends on. */
  readonly dependsOn?: string;
}

export const CACHEABLE: GitOptions = { isCacheable: true };

/** Recent outputs that cannot change. Stages often run the same commands, and starting git blocks the event loop. */
export type GitCache = LRUCache<string, Buffer>;

export function createGitCache(): GitCache {
  const sizeCalculation = (output: Buffer, key: string): number => output.length + key.length;
  return new LRUCache({ maxSize: CACHE_BYTES, maxEntrySize: CACHE_BYTES / 4, sizeCalculation });
}

interface GitResult {
  readonly exitCode: number | undefined;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Runs git on the host, in one bare repository. */
export class Git {
  readonly dir: string;
  readonly #cache: GitCache;
  /** Separates this repository's cache entries from those of the others. */
  readonly #id = randomUUID();
  /** Identical commands share one process, because the gates run in parallel and ask for the same things at once. */
  readonly #inFlight = new Map<string, Promise<Buffer>>();
  readonly #recent = new LRUCache<string, Promise<unknown>>(RECENT_VALUES);

  constructor(dir: string, cache: GitCache = createGitCache()) {
    this.dir = dir;
    this.#cache = cache;
  }

  /** Unlike the other methods, this does not throw when git fails. */
  attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    const needsBundle = process.env.NODE_EXTRA_CA_CERTS && args.some((arg) => /^https?:/.test(arg));
    return needsBundle ? this.#spawnWithBundle(args, options) : this.#spawn('git', args, options);
  }

  bytes(args: readonly string[], options: GitOptions = {}): Promise<Buffer> {
    const run = async (): Promise<Buffer> => outputOf(args, await this.attempt(args, options));
    return options.isCacheable ? this.#cached([args, options], run) : run();
  }

  /** Keeps a value that is costly to derive for a short while. The key must name all that it depends on. */
  remember<T>(key: string, derive: () => Promise<T>): Promise<T> {
    const known = this.#recent.get(key);
    if (known) return known as Promise<T>;
    const value = derive();
    this.#recent.set(key, value);
    value.catch(() => this.#recent.delete(key));
    return value;
  }

  /** Nothing is ever pruned, so an object that was found once is not looked for again. */
  has(object: string): Promise<boolean> {
    return this.bytes(['cat-file', '-e', object], CACHEABLE).then(
      () => true,
      () => false,
    );
  }

  /** Returns the output of a command that reads a temporary index of the tree. */
  readIndex(tree: string, args: readonly string[], input: string): Promise<Buffer> {
    return this.#onIndex(ON_INDEX, tree, args, input);
  }

  /** Runs a command on a temporary index of the tree, and returns the resulting tree. */
  async editIndex(tree: string, args: readonly string[], input: string | Uint8Array): Promise<string> {
    return (await this.#onIndex(`${ON_INDEX}; git write-tree`, tree, args, input)).toString().trim();
  }

  async line(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trim();
  }

  /** The fields of a command that was given `-z`. */
  async fields(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split('\0').slice(0, -1);
  }

  /** For output too large to hold. The caller writes `stdin`, reads `stdout` and ends the process. */
  stream(args: readonly string[]): ResultPromise<{ buffer: false; reject: false; stderr: 'ignore' }> {
    return execa('git', args, { ...SPAWN_OPTIONS, env: this.#env({}), buffer: false, stderr: 'ignore' });
  }

  #onIndex(script: string, tree: string, args: readonly string[], input: string | Uint8Array): Promise<Buffer> {
    return this.#cached([script, tree, args, createHash('sha256').update(input).digest('hex')], async () => {
      const env = { GIT_INDEX_FILE: join(this.dir, `index-${randomUUID()}`) };
      try {
        return outputOf(args, await this.#spawn('/bin/sh', ['-ec', script, 'sh', tree, ...args], { input, env }));
      } finally {
        await rm(env.GIT_INDEX_FILE, { force: true });
      }
    });
  }

  async #cached(command: readonly unknown[], run: () => Promise<Buffer>): Promise<Buffer> {
    // The key includes the folder's identity, because a recreated mirror may lack objects that the old one had.
    const folder = statSync(this.dir, { throwIfNoEntry: false });
    const key = JSON.stringify([this.#id, folder?.ino, folder?.birthtimeMs, ...command]);
    const cachedOutput = this.#cache.get(key) ?? this.#inFlight.get(key);
    if (cachedOutput) return cachedOutput;
    const pendingOutput = run().finally(() => this.#inFlight.delete(key));
    this.#inFlight.set(key, pendingOutput);
    const output = await pendingOutput;
    this.#cache.set(key, output);
    return output;
  }

  /** Git takes one file in place of the system's certificates, so the operator's are joined with those. */
  async #spawnWithBundle(args: readonly string[], options: GitOptions): Promise<GitResult> {
    const files = [...SYSTEM_BUNDLES, ...CA_VARIABLES.flatMap((name) => process.env[name] || [])];
    const bundle = join(this.dir, `certificates-${randomUUID()}.pem`);
    try {
      await writeFile(bundle, `${(await readCertificates(files)).join('\n')}\n`);
      const env = { GIT_SSL_CAINFO: bundle, GIT_PROXY_SSL_CAINFO: bundle, ...options.env };
      return await this.#spawn('git', args, { ...options, env });
    } finally {
      await rm(bundle, { force: true });
    }
  }

  async #spawn(program: string, args: readonly string[], options: GitOptions): Promise<GitResult> {
    await turnToSpawn();
    const { exitCode, stdout, stderr, shortMessage } = await execa(program, args, {
      ...SPAWN_OPTIONS,
      env: this.#env(options),
      ...(options.signal && { cancelSignal: options.signal }),
      input: options.input ?? '',
      encoding: 'buffer',
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    const errors = Buffer.from(stderr ?? []).toString();
    return { exitCode, stdout: Buffer.from(stdout ?? []), stderr: errors || (shortMessage ?? '') };
  }

  #env({ env, config }: GitOptions): NodeJS.ProcessEnv {
    const settings = Object.entries({ ...CONFIG, ...config });
    const configVariables = settings.flatMap(([key, value], i) => [
      [`GIT_CONFIG_KEY_${i}`, key],
      [`GIT_CONFIG_VALUE_${i}`, value],
    ]);
    return {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED_VARIABLES.test(name))),
      LC_ALL: 'C',
      GIT_DIR: this.dir,
      GIT_CONFIG_NOSYSTEM: '1',
      GIT_CONFIG_GLOBAL: '/dev/null',
      GIT_LITERAL_PATHSPECS: '1',
      GIT_TERMINAL_PROMPT: '0',
      GIT_CONFIG_COUNT: String(settings.length),
      ...Object.fromEntries(configVariables),
      ...env,
    };
  }
}

function outputOf([command]: readonly string[], { exitCode, stdout, stderr }: GitResult): Buffer {
  if (exitCode !== 0) throw new GitError(`git ${command} failed: ${stderr.trim()}`);
  return stdout;
}
