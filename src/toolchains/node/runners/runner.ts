import type { Report } from '../../report.ts';
import type { Session } from '../../session.ts';
import type { Word } from '../../shell-line.ts';

/** A test runner's command line, and its report. */
export interface Runner {
  readonly name: string;
  /** The file in `reporters/` that it is given, or null where its own report says enough. */
  readonly reporter: string | null;
  /** How many of a command's first words name this runner: 0 when it is another program. */
  recognise(words: readonly string[]): number;
  /** Replaces those words, given the ones up to the program's name. */
  program?(words: readonly Word[]): Word[];
  /** Whether the word after this flag is its value. */
  takesValue(flag: string): boolean;
  /** Flags for reporters, bail, watching, coverage, snapshot writing and partial runs. */
  isReplaced(flag: string): boolean;
  /** Makes it write a report, and overrides what its configuration says about the replaced flags. */
  flags(reportPath: string, reporterPath: string): string[];
  /** The arguments that run these files alone. */
  choose(files: readonly string[]): readonly string[];
  /** Spells out the script's paths, where the runner's versions read them differently. */
  expand?(session: Session, paths: readonly Word[]): Promise<readonly Word[]>;
  /** Null when the text is no report. */
  parse(text: string): Report | null;
}
