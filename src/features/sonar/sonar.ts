import { randomUUID } from 'node:crypto';
import type { Diagnostic } from '../../languages/project.ts';
import type { TreeFiles } from '../../lib/files.ts';
import { ServiceError } from '../../lib/http.ts';
import { type PollPolicy, type QualityGate, SonarApi } from './api.ts';
import { isExported, type ScannerOptions, scan } from './scanner.ts';

const DEFAULT_POLL_POLICY: PollPolicy = { pollMs: 1000, waitMs: 10 * 60_000 };
const PREFIX = 'redgreen-';
const SCRATCH_KEY = new RegExp(`^${PREFIX}[\\da-f]{8}(?:-[\\da-f]{4}){3}-[\\da-f]{12}$`);

export interface SonarReport {
  readonly gate: QualityGate;
  /** The issues that the change introduced. */
  readonly issues: readonly Diagnostic[];
  /** The key of the scratch project, if the server would not delete it. */
  readonly leftOver: string | null;
}

/** Judges a change. Null when it touches nothing that SonarQube is shown. Rejects with a ServiceError. */
export type Sonar = (base: TreeFiles, change: TreeFiles, signal: AbortSignal) => Promise<SonarReport | null>;

/**
 * Each change gets a private scratch project with two analyses, the base and then the change. So "new code" is only the
 * change, on editions without branches too, and neither the repository's own project nor another task is disturbed.
 */
export function sonarQube(options: ScannerOptions, pollPolicy: PollPolicy = DEFAULT_POLL_POLICY): Sonar {
  let areLeftoversPrivate = false;
  return async (base, change, signal) => {
    if (exportedListing(base) === exportedListing(change)) return null;
    const api = new SonarApi(options, pollPolicy, signal);
    if (!areLeftoversPrivate) await makeLeftoversPrivate(api);
    areLeftoversPrivate = true;
    const project = PREFIX + randomUUID();
    const analyse = async (version: string, files: TreeFiles): Promise<string> =>
      api.analysisOf(await scan(options, { project, version, files, signal }));
    const cleanUp = (): Promise<string | null> =>
      api.deleteProject(project).then(
        () => null,
        () => project,
      );
    try {
      await api.createPrivateProject(project);
      await analyse('base', base);
      const gate = await api.gate(await analyse('change', change));
      const issues = await api.newIssues(project);
      // Nobody reviews a scratch project's hotspots, so under such a gate the coder must be told where they are.
      if (gate.failedConditions.some((it) => it.includes('hotspots'))) issues.push(...(await api.newHotspots(project)));
      return { gate, issues, leftOver: await cleanUp() };
    } catch (error) {
      await cleanUp();
      throw error;
    }
  };
}

/** Release 0.1.0 made public scratch projects, and a crash or a missing permission left them on the server. */
async function makeLeftoversPrivate(api: SonarApi): Promise<void> {
  let stillPublic = 0;
  for (const project of await api.projectsNamed(PREFIX)) {
    if (SCRATCH_KEY.test(project) && !(await api.makePrivate(project))) stillPublic += 1;
  }
  if (stillPublic === 0) return;
  // The message names no project, since it is posted on GitHub and they may hold another repository's code.
  throw new ServiceError(
    `SonarQube refused to make ${stillPublic} of Redgreen's earlier scratch projects private, so no code was uploaded. Its operator must delete them, or let the user of SONAR_TOKEN administer them.`,
  );
}

function exportedListing({ entries }: TreeFiles): string {
  return JSON.stringify(entries.filter(isExported));
}
