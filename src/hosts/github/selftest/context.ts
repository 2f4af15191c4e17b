// What the checks are given. Each later context adds what an earlier check found or made.
import type { Environment } from '../../../config/environment.ts';
import type { Manifest } from '../../../config/manifest.ts';
import type { Settings } from '../../../core/task/settings.ts';
import type { Mirror } from '../../../workspace/mirror.ts';
import type { Repository } from '../api/app.ts';
import type { Publisher, PublisherDeps } from '../publish/publisher.ts';
import type { Patience } from './checklist.ts';
import type { CleanUp } from './clean-up.ts';

/** The store and the mirror are the self-test's own, so that it runs beside a server and leaves nothing in its data. */
export interface SelftestDeps extends PublisherDeps, Patience {
  readonly target: Repository['ref'];
  readonly environment: Pick<Environment, 'github' | 'webhookProxyUrl' | 'allowedOwners' | 'oauth' | 'ceilings'>;
  readonly manifest: Manifest;
  readonly modelNames: readonly string[];
  readonly mirror: Mirror;
  onCheck(subject: string): void;
  /** Asks the operator to press Retry on that page, and resolves if they decline. Null when nobody can be asked. */
  readonly askToPress: ((url: string, signal: AbortSignal) => Promise<unknown>) | null;
}

export interface Installed extends SelftestDeps {
  readonly repository: Repository;
  readonly publisher: Publisher;
  readonly cleanUp: CleanUp;
}

export interface Configured extends Installed {
  readonly settings: Settings;
  readonly base: string;
}

export interface WithIssue extends Configured {
  readonly issue: number;
}

export interface Pushed extends WithIssue {
  readonly branch: string;
  readonly head: string;
}

export interface WithPull extends Pushed {
  readonly pull: number;
}

export interface WithCheck extends WithPull {
  readonly check: { readonly id: number; readonly url: string };
}
