import type { Logger } from 'pino';
import type { Store } from '../../store/store.ts';
import type { Dashboard } from '../ports/dashboard.ts';
import type { Access } from './access/access.ts';

export interface DashboardParts {
  readonly access: Access;
  readonly dashboard: Dashboard;
  readonly store: Store;
  readonly log: Logger;
  /** Masked in all that is shown. */
  readonly secrets: readonly string[];
  readonly transcriptDays: number;
}
