import { randomUUID } from 'node:crypto';
import { execa, type ResultPromise } from 'execa';
import { LRUCache } from 'lru-cache';

export const GIT_TIMEOUT_MS = 15 * 60_000;
const MEMO_BYTES = 32 * 1024 * 1024;
const MAX_OUTPUT_BYTES = 256 * 1024 * 1024;

/** How git finds the network and its own programs. Nothing else of the operator's environment or config applies. */
const PASSED_ON = /^(PATH|GIT_EXEC_PATH|GIT_SSL_CA(INFO|PATH)|SSL_CERT_(FILE|DIR)|(https?|no|all)_proxy)$/i;

const CONFIG = {
  'core.hooksPath': '/dev/null',
  'core.quotePath': 'false',
  'core.protectHFS': 'true',
  'core.protectNTFS': 'true',
  // Trees of work in progress have no ref, and must outlast a fetch.
  'gc.auto': '0',
  'maintenance.auto': 'false',
  'http.lowSpeedLimit': '1',
  'http.lowSpeedTime': '120',
};

export class GitError extends Error {
  override readonly name = 'GitError';
}

export interface GitOptions {
  readonly input?: string | Uint8Array;
  readonly env?: Readonly<Record<string, string>>;
  /** Given through the environment, so that a credential is in no argument and no file. */
  readonly config?: Readonly<Record<string, string>>;
  readonly signal?: AbortSignal;
  /** The answer follows from the object ids in the command alone, so it may come from the memo. */
  readonly isFixed?: true;
}

export const FIXED: GitOptions = { isFixed: true };

/** Recent answers that cannot change. Stages ask the same ones often, and starting git blocks the event loop. */
export type Memo = LRUCache<string, Buffer>;

export function createMemo(): Memo {
  const sizeCalculation = (answer: Buffer, key: string): number => answer.length + key.length;
  return new LRUCache({ maxSize: MEMO_BYTES, maxEntrySize: MEMO_BYTES / 4, sizeCalculation });
}

export interface GitResult {
  readonly exitCode: number | undefined;
  readonly stdout: Buffer;
  readonly stderr: string;
}

/** Runs git on the host, in one bare repository. */
export class Git {
  readonly dir: string;
  readonly #memo: Memo;
  /** Keeps this repository's answers apart from all others', an earlier one in the same folder included. */
  readonly #id = randomUUID();

  constructor(dir: string, memo: Memo = createMemo()) {
    this.dir = dir;
    this.#memo = memo;
  }

  async attempt(args: readonly string[], options: GitOptions = {}): Promise<GitResult> {
    const { exitCode, stdout, stderr, shortMessage } = await execa('git', args, {
      ...this.#options(options),
      ...(options.signal && { cancelSignal: options.signal }),
      encoding: 'buffer',
      maxBuffer: MAX_OUTPUT_BYTES,
    });
    const said = Buffer.from(stderr ?? []).toString();
    return { exitCode, stdout: Buffer.from(stdout ?? []), stderr: said || (shortMessage ?? '') };
  }

  async bytes(args: readonly string[], options?: GitOptions): Promise<Buffer> {
    const key = options?.isFixed && JSON.stringify([this.#id, args, options]);
    const known = key && this.#memo.get(key);
    if (known) return known;
    const { exitCode, stdout, stderr } = await this.attempt(args, options);
    if (exitCode !== 0) throw new GitError(`git ${args[0]} failed: ${stderr.trim()}`);
    if (key) this.#memo.set(key, stdout);
    return stdout;
  }

  async line(args: readonly string[], options?: GitOptions): Promise<string> {
    return (await this.bytes(args, options)).toString().trim();
  }

  /** The fields of a command that was given `-z`. */
  async fields(args: readonly string[], options?: GitOptions): Promise<string[]> {
    return (await this.bytes(args, options)).toString().split('\0').slice(0, -1);
  }

  /** For output too large to hold. The caller reads `stdout` and ends the process. */
  stream(args: readonly string[], input: string): ResultPromise<{ buffer: false; reject: false; stderr: 'ignore' }> {
    return execa('git', args, { ...this.#options({ input }), buffer: false, stderr: 'ignore' });
  }

  #options({ input, env, config }: GitOptions): {
    input: string | Uint8Array;
    env: Record<string, string | undefined>;
    extendEnv: false;
    reject: false;
    stripFinalNewline: false;
    timeout: number;
  } {
    const settings = Object.entries({ ...CONFIG, ...config });
    return {
      input: input ?? '',
      extendEnv: false,
      reject: false,
      stripFinalNewline: false,
      timeout: GIT_TIMEOUT_MS,
      env: {
        ...Object.fromEntries(Object.entries(process.env).filter(([name]) => PASSED_ON.test(name))),
        LC_ALL: 'C',
        GIT_DIR: this.dir,
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_CONFIG_GLOBAL: '/dev/null',
        GIT_LITERAL_PATHSPECS: '1',
        GIT_TERMINAL_PROMPT: '0',
        GIT_CONFIG_COUNT: String(settings.length),
        ...Object.fromEntries(
          settings.flatMap(([key, value], i) => [
            [`GIT_CONFIG_KEY_${i}`, key],
            [`GIT_CONFIG_VALUE_${i}`, value],
          ]),
        ),
        ...env,
      },
    };
  }
}
