import { randomUUID } from 'node:crypto';
import type { Diagnostic } from '../../domain/diagnostic.ts';
import type { TreeFiles } from '../../domain/files.ts';
import { type Gate, type Patience, SonarApi } from './api.ts';
import { isExported } from './export.ts';
import { type ScannerOptions, scan } from './scanner.ts';

const PATIENCE: Patience = { pollMs: 1000, waitMs: 10 * 60_000 };

export interface SonarReport {
  readonly gate: Gate;
  /** Those that the change brought. */
  readonly issues: readonly Diagnostic[];
  /** The key of the scratch project, if the server would not delete it. */
  readonly leftOver: string | null;
}

/** Judges a change. Null when it touches nothing that SonarQube is shown. Rejects with a ServiceError. */
export type Sonar = (base: TreeFiles, change: TreeFiles, signal: AbortSignal) => Promise<SonarReport | null>;

/**
 * Each change gets a scratch project with two analyses, the base and then the change. So "new code" is the change and
 * nothing else, on editions without branches too, and neither the repository's own project nor another task is disturbed.
 */
export function sonarQube(options: ScannerOptions, patience: Patience = PATIENCE): Sonar {
  return async (base, change, signal) => {
    if (listing(base) === listing(change)) return null;
    const api = new SonarApi(options, patience, signal);
    const project = `redgreen-${randomUUID()}`;
    const analyse = async (version: string, files: TreeFiles): Promise<string> =>
      api.analysisOf(await scan(options, { project, version, files, signal }));
    const cleanUp = (): Promise<string | null> =>
      api.deleteProject(project).then(
        () => null,
        () => project,
      );
    try {
      await analyse('base', base);
      const gate = await api.gate(await analyse('change', change));
      return { gate, issues: await api.newIssues(project), leftOver: await cleanUp() };
    } catch (error) {
      await cleanUp();
      throw error;
    }
  };
}

function listing({ entries }: TreeFiles): string {
  return JSON.stringify(entries.filter(isExported));
}
