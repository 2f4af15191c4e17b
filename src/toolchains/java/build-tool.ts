import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';

/** What differs between Maven and Gradle. */
export interface BuildTool {
  readonly name: string;
  /** The files that define the build and its dependencies. */
  isManifest(path: string): boolean;
  install(session: Session, scripts: boolean): Promise<StepResult>;
  /** What a person types to run these classes, or every test when there are none. */
  commandFor(classes: readonly string[]): string;
  /** A line of shell that runs them offline, and leaves this run's reports as `reports/<module>/<any>/TEST-*.xml`. */
  testLine(session: Session, classes: readonly string[], scratch: string): Promise<string>;
}
