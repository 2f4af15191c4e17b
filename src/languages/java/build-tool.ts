import type { AnalysisCommand } from '../analysis.ts';
import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import type { Coordinates, Edit } from './coordinates.ts';

/** What differs between Maven and Gradle. */
export interface BuildTool {
  readonly name: string;
  /** One for each module. */
  readonly buildFiles: readonly string[];
  /** A file that must agree with the dependencies. */
  readonly lockfile: string | null;
  /** Compiles the code and its tests. */
  readonly compiler: AnalysisCommand;
  /** Those that the build configures. */
  readonly linters: readonly AnalysisCommand[];
  /** The files that define the build and its dependencies. */
  isManifest(path: string): boolean;
  install(session: Session, scripts: boolean): Promise<StepResult>;
  declare(path: string, text: string, added: Coordinates): Edit;
  /** Fetches what was just declared in a module. The build's own plugins and scripts get no network. */
  resolve(session: Session, added: readonly Coordinates[], module: string): Promise<StepResult>;
  /** What a person types to run these classes, or every test when there are none. */
  commandFor(classes: readonly string[]): string;
  /** A line of shell that runs them offline, and leaves this run's reports as `reports/<module>/<any>/TEST-*.xml`. */
  testLine(session: Session, classes: readonly string[], scratch: string): Promise<string>;
}
