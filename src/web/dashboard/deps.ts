import type { Logger } from 'pino';
import type { Store } from '../../store/store.ts';
import type { ActionRequest, Auth, PageRequest } from '../auth/auth.ts';
import type { Html } from '../html.ts';
import type { DashboardHost } from '../ports.ts';

export interface DashboardDeps {
  readonly auth: Auth;
  readonly host: DashboardHost;
  readonly store: Store;
  readonly log: Logger;
  /** These are masked in everything that is shown. */
  readonly secrets: readonly string[];
  readonly transcriptDays: number;
  readonly features: readonly DashboardFeature[];
}

/** What a feature adds to the dashboard. */
export interface DashboardFeature {
  /** Renders a section of a repository's page. After an action has failed, `request` is that action's request. */
  repositorySection(deps: DashboardDeps, repositoryId: string, request: PageRequest | ActionRequest): Promise<Html>;
  readonly repositoryActions?: readonly RepositoryAction[];
  /** Views for the output of the feature's stages. */
  readonly outputViews?: readonly OutputView[];
}

/** A form on a repository's page. It runs only for someone who may change that repository. */
export interface RepositoryAction {
  /** A route pattern below the repository's path. */
  readonly path: string;
  /** After a success the browser is sent back with `?done=<name>`, and the page shows `notice`. */
  readonly name: string;
  readonly notice: string;
  /** Returns null on success, and otherwise the reason to show. */
  run(deps: DashboardDeps, repositoryId: string, request: ActionRequest): Promise<string | null>;
}

/** Returns false for an output of another shape. */
export type OutputView = (output: unknown) => Html | null | false;
