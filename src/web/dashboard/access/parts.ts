import type { Logger } from 'pino';
import type { Store } from '../../../store/store.ts';
import type { AdminToken } from '../../auth/admin-token.ts';
import type { Maintainers } from '../../ports.ts';

export interface AccessParts {
  readonly store: Store;
  readonly adminToken: AdminToken;
  readonly maintainers: Maintainers;
  readonly publicUrl: string | null;
  /** The operator's own, which are masked in the export. */
  readonly secrets: readonly string[];
  readonly log: Logger;
}
