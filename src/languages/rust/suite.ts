import { posix } from 'node:path';
import type { TestRun } from '../../core/task/test-run.ts';
import type { TreeFiles } from '../../lib/files.ts';
import type { Suite } from '../language.ts';
import { headAndTail, MAX_OUTPUT_CHARS, portable } from '../output.ts';
import type { Execution } from '../project.ts';
import { type NamedTest, namesOf } from '../selection.ts';
import type { Session } from '../session.ts';
import { lineOf, parseLine, quote, type Word } from '../shell-line.ts';
import { failedBuild, reportedRun } from '../test-run.ts';
import { CARGO_ENVIRONMENT, withToolchain } from './install.ts';
import { type Manifest, readManifest } from './manifest.ts';
import { readBuild, readTestOutput } from './output.ts';

/** With one of these, cargo or the harness prints something else than what is read here. */
const OUTPUT_CHANGING_FLAG =
  /^(?:-q|-v+|--(?:quiet|verbose|message-format|format|no-?capture|show-output|no-run|list))(?:=|$)/;
/** With one of these the command has made its own choice of targets. */
const TARGET_FLAG =
  /^(?:-p|--(?:package|exclude|manifest-path|lib|bins?|tests?|doc|examples?|benches|bench|all-targets)(?:=|$))/;

/** A doc test, or a target with its own harness, has a name of another form. */
const TEST_PATH = /^[\p{ID_Continue}:#]+$/u;
const INTEGRATION_TEST = /^tests\/([\w-]+)(?:\/main)?\.rs$/;

/** One call of `cargo test`. */
export class CargoSuite implements Suite {
  readonly level = 'test';
  /** The words before `--`. Those from `--` on are for the test harness. */
  readonly #cargoArgs: readonly Word[];
  readonly #harnessArgs: readonly Word[];
  readonly #targets: Targets;

  private constructor(words: readonly Word[], targets: Targets) {
    const dashes = words.findIndex(({ text }) => text === '--');
    this.#cargoArgs = dashes < 0 ? words : words.slice(0, dashes);
    this.#harnessArgs = words.slice(this.#cargoArgs.length);
    this.#targets = targets;
  }

  /** Returns null for any other command. */
  static of(command: string, targets: Targets): CargoSuite | null {
    const [words = [], ...others] = parseLine(command) ?? [];
    const isPlain = others.length === 0 && !words.some(({ text }) => OUTPUT_CHANGING_FLAG.test(text));
    return isPlain && words[0]?.text === 'cargo' && words[1]?.text === 'test' ? new CargoSuite(words, targets) : null;
  }

  get compileCommand(): string {
    return `${lineOf(this.#cargoArgs)} --no-run`;
  }

  commandFor(files: readonly string[], tests: readonly NamedTest[] = []): string {
    return this.#line(files, tests, []);
  }

  run(session: Session, files: readonly string[], tests: readonly NamedTest[] = []): Promise<TestRun> {
    const line = this.#line(files, tests, ['--no-fail-fast', '--offline', '--message-format=json']);
    return session.withScratchFolder(async (folder) => {
      const log = `${folder}/output`;
      const execution = await session.execute(withToolchain(`${line} >${quote(log)} 2>&1`), { env: CARGO_ENVIRONMENT });
      const printed = await session.read(log);
      if (printed === null) {
        const [command, output] = [this.commandFor(files), 'The tests printed more than can be read.'];
        return reportedRun(command, session.root, [{ ...execution, command, output, report: null }]);
      }
      return this.read(this.commandFor(files), session.root, {
        ...execution,
        output: `${printed}\n${execution.output}`,
      });
    });
  }

  /** Parses the command's output into a test run. */
  read(command: string, root: string, execution: Execution): TestRun {
    const { roots, failures, lines } = readBuild(portable(execution.output, root));
    const output = headAndTail(portable(lines.join('\n'), root).trim(), MAX_OUTPUT_CHARS);
    const report = readTestOutput(lines, roots, execution.exitCode);
    const ranNothing = report.tests.length + report.loadFailures.length === 0;
    if (ranNothing && execution.exitCode && !report.isPartial) {
      const run = failedBuild(command, 'test', { ...execution, output });
      return failures[0] ? { ...run, loadFailures: failures, failureType: failures[0].type } : run;
    }
    // Build the ids from the target's root file, since two targets may share a module. Then set each test's real file.
    const run = reportedRun(command, root, [{ ...execution, command, output, report }]);
    const tests = run.tests.map((test) => {
      const isDocTest = test.name.endsWith(' (doc test)');
      return test.file === null || isDocTest ? test : { ...test, file: this.#targets.fileOf(test.file, test.name) };
    });
    return { ...run, tests };
  }

  #line(files: readonly string[], tests: readonly NamedTest[], extra: readonly string[]): string {
    const chosen = this.#cargoArgs.some(({ text }) => TARGET_FLAG.test(text)) ? [] : this.#targets.flagsFor(files);
    const flags = [...chosen, ...extra].filter((flag) => !this.#cargoArgs.some(({ text }) => text === flag));
    const names = namesOf(tests, ({ titles: [name = ''] }) => (TEST_PATH.test(name) ? quote(name) : null));
    const exact = ['--', '--exact'].filter((flag) => !this.#harnessArgs.some(({ text }) => text === flag));
    const filter = names.length > 0 ? [...exact, ...names] : [];
    return [lineOf(this.#cargoArgs), ...flags, lineOf(this.#harnessArgs), ...filter].filter(Boolean).join(' ');
  }
}

/** The layout of a tree's packages, by their manifests and Cargo's conventions. */
export class Targets {
  readonly #paths: ReadonlySet<string>;
  /** By the package's folder. */
  readonly #manifests: ReadonlyMap<string, Manifest>;

  constructor(paths: ReadonlySet<string>, manifests: ReadonlyMap<string, Manifest>) {
    this.#paths = paths;
    this.#manifests = manifests;
  }

  static async of(files: TreeFiles, paths: readonly string[]): Promise<Targets> {
    const manifests = new Map<string, Manifest>();
    for (const path of paths) manifests.set(posix.dirname(path), await readManifest(files, path));
    return new Targets(new Set(files.entries.map(({ path }) => path)), manifests);
  }

  /**
   * Returns the flags that select these files' targets. If any target is unknown, it returns none, so all tests run.
   */
  flagsFor(files: readonly string[]): string[] {
    const flags = files.map((file) => this.#flagsFor(file));
    return flags.some((fileFlags) => fileFlags.length === 0) ? [] : [...new Set(flags.flat())];
  }

  /** Follows a test's module path from its target's root file, and returns the innermost module file that exists. */
  fileOf(root: string, name: string): string {
    let [file, folder] = [root, posix.dirname(root)];
    for (const module of name.split('::').slice(0, -1)) {
      folder = posix.join(folder, module);
      file = [`${folder}.rs`, `${folder}/mod.rs`].find((path) => this.#paths.has(path)) ?? file;
    }
    return file;
  }

  /** The folder of the package that a file belongs to. */
  #packageOf(file: string): string {
    let folder = posix.dirname(file);
    while (folder !== posix.dirname(folder) && !this.#paths.has(`${folder}/Cargo.toml`)) folder = posix.dirname(folder);
    return folder;
  }

  #flagsFor(file: string): string[] {
    const folder = this.#packageOf(file);
    const manifest = this.#manifests.get(folder);
    if (!manifest) return [];
    const path = folder === '.' ? file : file.slice(folder.length + 1);
    const name = integrationTestAt(path, manifest);
    if (name !== null) return [quote(`--test=${name}`)];
    const isConventional = [manifest.lib, ...manifest.bin].every((it) => !('path' in it) && it.test !== false);
    if (!path.startsWith('src/') || !isConventional) return [];
    const has = (root: string): boolean => this.#paths.has(posix.join(folder, root));
    const hasProgram = has('src/main.rs') || path.startsWith('src/bin/');
    return [...(has('src/lib.rs') ? ['--lib'] : []), ...(hasProgram ? ['--bins'] : [])];
  }
}

/** The name of the test target with this root file. Null for one that a plain `cargo test` might leave out. */
function integrationTestAt(path: string, { package: settings, test: declared }: Manifest): string | null {
  const usual = INTEGRATION_TEST.exec(path)?.[1] ?? null;
  const target = declared.find((it) =>
    typeof it.path === 'string' ? posix.normalize(it.path) === path : it.name === usual,
  );
  if (target) {
    const isAlwaysRun = target.test !== false && !('required-features' in target);
    return isAlwaysRun && typeof target.name === 'string' ? target.name : null;
  }
  // In the 2015 edition, declaring one test ends the search for others.
  const isSearched = settings.autotests ?? (declared.length === 0 || (settings.edition ?? '2015') !== '2015');
  return isSearched && !declared.some(({ name }) => name === usual) ? usual : null;
}
