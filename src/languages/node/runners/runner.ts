import type { Session } from '../../session.ts';
import type { Word } from '../../shell-line.ts';
import type { Report } from '../../test-run.ts';

/** What a script passes to a runner. */
export interface Arguments {
  /** The program, and the options that stay. */
  readonly command: readonly Word[];
  /** The script's own choice of tests: files, folders and patterns. */
  readonly paths: readonly Word[];
}

/** Files by their exact paths, and a script's own operands, which may be patterns. */
export interface Operands {
  readonly files: string[];
  readonly paths: Word[];
}

/** A test runner's command line, and its report. */
export interface Runner {
  readonly name: string;
  /** The file in `reporters/` that it is given, or null where its own report says enough. */
  readonly reporter: string | null;
  /** Set where no flag can make it report, so that `reporters/preload.cjs` must. */
  readonly needsPreload?: true;
  /** Set where its report is what it prints, or says too little without that. */
  readonly prints?: 'report' | 'details';
  readonly env?: Readonly<Record<string, string>>;
  /** How many of a command's first words name this runner: 0 when it is another program. */
  recognise(words: readonly string[]): number;
  /** Replaces those words, given the ones up to the program's name. */
  program?(words: readonly Word[]): Word[];
  /** Whether the word after this flag is its value. */
  takesValue(flag: string): boolean;
  /** Flags for reporters, bail, watching, coverage, snapshot writing, partial runs and an earlier run's results. */
  isReplaced(flag: string): boolean;
  /** Makes it write a report, and overrides what its configuration says about the replaced flags. */
  flags(reportPath: string, reporterPath: string): string[];
  /** The arguments that run these files alone. */
  choose(files: readonly string[]): readonly string[];
  /** The option that selects tests by a regular expression, and then others with which it cannot be combined. */
  readonly nameFlags?: readonly [string, ...string[]];
  /** The expression for one test, given its escaped titles. Absent where the runner selects by no expression. */
  namePattern?(titles: readonly string[]): string;
  /** The arguments that run the tests in an order that follows from the seed. An older version may refuse them. */
  shuffle?(seed: number): string[];
  /** Whether a script's call runs the file. Null where that depends on the runner's configuration. */
  selects(call: Arguments, file: string): boolean | null;
  /** For a runner that skips a chosen file which its configuration leaves out: the flag that makes this no error. */
  readonly allowNoTests?: string;
  /** The arguments that keep out those of the `others` that the runner would take along with the chosen files. */
  exclude?(files: readonly string[], others: readonly string[]): string[];
  /** Whether the runner would misread this path or not say that it failed to load, so that the file must be started alone. */
  runsAlone?(file: string): boolean;
  /** Spells out the script's paths, where the runner's versions read them differently. */
  expand?(session: Session, paths: readonly Word[]): Promise<Operands>;
  /** Returns null when the text is no report. */
  parse(text: string, output?: string): Report | null;
  /** Whether its report holds every verdict on the tests, so that exit code 1 can only add one on coverage. */
  readonly judgesCoverage?: true;
}
