import type { TestRun } from '../../core/task/test-run.ts';
import { headAndTail, MAX_OUTPUT_CHARS, portable } from '../output.ts';
import type { Execution, Session } from '../session.ts';
import { lineOf, parseLine, quote, type Word } from '../shell-line.ts';
import { failedBuild, reportedRun } from '../test-run.ts';
import type { Suite } from '../toolchain.ts';
import { readBuild } from './build-messages.ts';
import { CARGO_ENVIRONMENT, withToolchain } from './cargo.ts';
import type { Targets } from './targets.ts';
import { readTestOutput } from './test-output.ts';

/** With one of these, cargo or the harness prints something else than what is read here. */
const OTHER_OUTPUT = /^(?:-q|-v+|--(?:quiet|verbose|message-format|format|no-?capture|show-output|no-run|list))(?:=|$)/;
/** With one of these the command has made its own choice of targets. */
const CHOICE =
  /^(?:-p|--(?:package|exclude|manifest-path|lib|bins?|tests?|doc|examples?|benches|bench|all-targets)(?:=|$))/;

/** One call of `cargo test`. */
export class CargoSuite implements Suite {
  readonly level = 'test';
  /** Cargo's own words, and those from `--` on, which are for the test harness. */
  readonly #own: readonly Word[];
  readonly #passed: readonly Word[];
  readonly #targets: Targets;

  private constructor(words: readonly Word[], targets: Targets) {
    const dashes = words.findIndex(({ text }) => text === '--');
    this.#own = dashes < 0 ? words : words.slice(0, dashes);
    this.#passed = words.slice(this.#own.length);
    this.#targets = targets;
  }

  /** Null for any other command. */
  static of(command: string, targets: Targets): CargoSuite | null {
    const [words = [], ...others] = parseLine(command) ?? [];
    const isPlain = others.length === 0 && !words.some(({ text }) => OTHER_OUTPUT.test(text));
    return isPlain && words[0]?.text === 'cargo' && words[1]?.text === 'test' ? new CargoSuite(words, targets) : null;
  }

  get compileCommand(): string {
    return `${lineOf(this.#own)} --no-run`;
  }

  commandFor(files: readonly string[]): string {
    return this.#line(files, []);
  }

  run(session: Session, files: readonly string[]): Promise<TestRun> {
    const line = this.#line(files, ['--no-fail-fast', '--offline', '--message-format=json']);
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

  /** Makes a run of all that the command printed. */
  read(command: string, root: string, execution: Execution): TestRun {
    const { roots, failures, lines } = readBuild(portable(execution.output, root));
    const output = headAndTail(portable(lines.join('\n'), root).trim(), MAX_OUTPUT_CHARS);
    const report = readTestOutput(lines, roots, execution.exitCode);
    const ranNothing = report.tests.length + report.loadFailures.length === 0;
    if (ranNothing && execution.exitCode && !report.isPartial) {
      const run = failedBuild(command, 'test', { ...execution, output });
      return failures[0] ? { ...run, loadFailures: failures, failureType: failures[0].type } : run;
    }
    // An id names the target, since two targets may share a module.
    const run = reportedRun(command, root, [{ ...execution, command, output, report }]);
    const tests = run.tests.map((test) => {
      const isDocTest = test.name.endsWith(' (doc test)');
      return test.file === null || isDocTest ? test : { ...test, file: this.#targets.fileOf(test.file, test.name) };
    });
    return { ...run, tests };
  }

  #line(files: readonly string[], extra: readonly string[]): string {
    const chosen = this.#own.some(({ text }) => CHOICE.test(text)) ? [] : this.#targets.flagsFor(files);
    const flags = [...chosen, ...extra].filter((flag) => !this.#own.some(({ text }) => text === flag));
    return [lineOf(this.#own), ...flags, lineOf(this.#passed)].join(' ').trim();
  }
}
