import { randomUUID } from 'node:crypto';
import { posix } from 'node:path';
import type { Command, CommandResult, Shell } from '../sandbox/types.ts';
import { shellIn } from './folders.ts';
import { headAndTail, MAX_OUTPUT_CHARS, portable } from './output.ts';
import type { Execution, InstallOptions, StepResult } from './project.ts';
import { quote } from './shell-line.ts';

const MAX_READ_BYTES = 64 * 1024 * 1024;
const HOUSEKEEPING_MS = 60_000;
/** Nothing here may turn colours off, since tests of coloured output would fail. The readers strip them instead. */
const UNATTENDED = { CI: 'true' };

export interface SessionOptions extends Pick<InstallOptions, 'warn'> {
  readonly timeoutMs: number;
  /** Absolute, relative to the checkout, or starting with `~/`. */
  readonly programFolders: readonly string[];
  /** The repository's variables. Those of a single command come before them. */
  readonly env?: Command['env'];
  /** Turns each line of shell into the one that is run. */
  readonly wrap?: (line: string) => string;
}

/** The text of each file, by its name. */
export type TextFiles = Readonly<Record<string, string>>;

export type FailedStep = Extract<StepResult, { ok: false }>;

/** A word of shell for `PATH`, with the folders in front. */
export function searchPath({ root, home }: Shell, programFolders: SessionOptions['programFolders']): string {
  const absolute = programFolders.map((it) => (it.startsWith('~/') ? home + it.slice(1) : posix.resolve(root, it)));
  return [...absolute.map(quote), '"$PATH"'].join(':');
}

/** A toolchain's only access to a checkout. Files too are read and written by commands, never by the host. */
export class Session {
  readonly root: string;
  readonly home: string;
  readonly #shell: Shell;
  readonly #options: SessionOptions;

  constructor(shell: Shell, options: SessionOptions) {
    this.root = shell.root;
    this.home = shell.home;
    this.#shell = shell;
    this.#options = options;
  }

  /** Returns a session in a folder of the checkout. That folder's own programs come before the root's. */
  within(folder: string): Session {
    const programFolders = this.#options.programFolders.flatMap((path) =>
      /^[/~]/.test(path) ? [path] : [path, posix.resolve(this.root, path)],
    );
    return new Session(shellIn(this.#shell, folder), { ...this.#options, programFolders });
  }

  wrapping(wrap: (line: string) => string): Session {
    return new Session(this.#shell, { ...this.#options, wrap });
  }

  /** Runs a line of shell in the checkout's root, with both streams in the order printed. */
  async execute(line: string, { env, network }: Pick<Command, 'env' | 'network'> = {}): Promise<Execution> {
    const path = searchPath(this.#shell, this.#options.programFolders);
    const { exitCode, stdout, stderr, refusedHosts } = await this.#shell.run({
      argv: ['sh', '-c', `PATH=${path} exec sh -c "$1" 2>&1`, 'sh', this.#options.wrap?.(line) ?? line],
      line,
      env: { ...UNATTENDED, ...this.#options.env, ...env },
      timeoutMs: this.#options.timeoutMs,
      network,
    });
    const printed = portable(`${stdout}${stderr}`, this.root).trim();
    const ending = exitCode === null ? `\nEnded at the time limit of ${this.#options.timeoutMs / 1000} s.` : '';
    return { exitCode, refusedHosts, output: headAndTail(printed + ending, MAX_OUTPUT_CHARS) };
  }

  async step(command: string, options?: Pick<Command, 'env' | 'network'>): Promise<StepResult> {
    return stepOf(command, await this.execute(command, options));
  }

  /** Runs a line with the package registries in reach. `warningIn` reads its output, for a line that can fall back. */
  async install(
    command: string,
    env: Command['env'],
    warningIn?: (output: string) => string | null,
  ): Promise<StepResult> {
    const execution = await this.execute(command, { env, network: 'registries' });
    const [step, warning] = [stepOf(command, execution), warningIn?.(execution.output)];
    return warning ? this.asFallback(step, warning) : step;
  }

  /** Passes on the result of an install's second choice. If it succeeded, the warning joins the evidence. */
  asFallback(step: StepResult, warning: string): StepResult {
    if (step.ok) this.#options.warn?.(warning);
    return step;
  }

  /** Returns null when the file is missing or too large. */
  read(path: string): Promise<string | null> {
    return this.output(['head', '-c', `${MAX_READ_BYTES + 1}`, '--', path]);
  }

  /** All that a line of shell prints on its standard output, with no network. Returns null when it fails. */
  printed(line: string, env?: Command['env']): Promise<string | null> {
    return this.withScratchFolder(async (folder) => {
      const file = `${folder}/printed`;
      return (await this.step(`(${line}\n) >${quote(file)}`, { env })).ok ? this.read(file) : null;
    });
  }

  /** All that one of the system's programs prints. Returns null when it fails or prints too much. */
  async output(argv: readonly string[]): Promise<string | null> {
    const { exitCode, stdout, truncated } = await this.#run(argv);
    return exitCode === 0 && !truncated ? stdout.toString() : null;
  }

  async write(path: string, content: Uint8Array): Promise<void> {
    const { exitCode, stderr } = await this.#run(['sh', '-c', 'cat >"$1"', 'sh', path], content);
    if (exitCode !== 0) throw new Error(`Could not write ${path} in the sandbox: ${stderr}`);
  }

  /** The regular files at or under these paths, sorted, without those in `node_modules`. */
  async list(paths: readonly string[]): Promise<string[]> {
    const starts = paths.map((path) => `./${path}`);
    const { stdout } = await this.#run([
      'find',
      ...starts,
      '-name',
      'node_modules',
      '-prune',
      '-o',
      '-type',
      'f',
      '-print0',
    ]);
    const found = stdout.toString().split('\0').slice(0, -1);
    return found.map((path) => posix.normalize(path)).sort();
  }

  /** Writes the files into a folder, which is made if need be. One command does it all, since each starts a sandbox. */
  async writeInto(folder: string, files: TextFiles): Promise<void> {
    const writes = Object.entries(files).map(
      ([name, text]) => `printf %s ${quote(text)} >${quote(`${folder}/${name}`)}`,
    );
    const script = [`mkdir -p ${quote(folder)}`, ...writes, ''].join('\n');
    const { exitCode, stderr } = await this.#run(['sh', '-e'], Buffer.from(script));
    if (exitCode !== 0 && writes.length > 0) throw new Error(`Could not write to ${folder} in the sandbox: ${stderr}`);
  }

  /** Calls `use` with a new folder outside the checkout, holding `files`. Its name is unique, so it has no stale report. */
  async withScratchFolder<T>(use: (folder: string) => Promise<T>, files: TextFiles = {}): Promise<T> {
    const folder = `${this.#shell.home}/.redgreen-${randomUUID()}`;
    await this.writeInto(folder, files);
    const result = await use(folder);
    // Nobody waits for this. A sandbox runs its commands in turn, and one that is closed first loses the folder anyway.
    this.#run(['rm', '-rf', folder]).catch(() => {});
    return result;
  }

  #run(argv: readonly string[], stdin?: Uint8Array): Promise<CommandResult> {
    return this.#shell.run({ argv, stdin, timeoutMs: HOUSEKEEPING_MS, maxOutputBytes: MAX_READ_BYTES });
  }
}

function stepOf(command: string, { exitCode, output, refusedHosts }: Execution): StepResult {
  return exitCode === 0 ? { ok: true } : { ok: false, command, output, refusedHosts };
}

/** Describes a step that Redgreen itself refused, or that failed with no command's output to show. */
export function refused(command: string, reason: string): FailedStep {
  return { ok: false, command, output: reason, refusedHosts: [] };
}

/** Names a failed step by what a person would type, in place of the line that was run. */
export function shownAs(command: string, step: StepResult): StepResult {
  return step.ok ? step : { ...step, command };
}

/** Puts the remedy before a failed step's output, if `remedyFor` knows one. */
export function withRemedy(step: StepResult, remedyFor: (output: string) => string | null): StepResult {
  if (step.ok) return step;
  const remedy = remedyFor(step.output);
  return remedy === null ? step : { ...step, output: `${remedy}\n${step.output}` };
}
