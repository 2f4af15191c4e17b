import type { Logger } from 'pino';
import type { OperatorRules } from '../config/agent-file.ts';
import type { Environment } from '../config/environment.ts';
import type { GitHubApp } from '../hosts/github/api/app.ts';
import type { Queue } from '../store/queue.ts';
import type { Store } from '../store/store.ts';
import type { AdminToken } from '../web/auth/admin-token.ts';

/** All that a server has once its App is set up. It may have no worker, no sandbox and no disk. */
export interface ServerDeps {
  readonly store: Store;
  readonly queue: Queue;
  readonly log: Logger;
  readonly environment: Environment;
  readonly adminToken: AdminToken;
  readonly github: {
    readonly app: GitHubApp;
    readonly operator: OperatorRules;
    readonly secrets: readonly string[];
  };
}
