import type { Logger } from 'pino';
import type { Store } from '../../store/store.ts';
import type { DashboardHost } from '../ports.ts';
import type { Access } from './access/access.ts';

export interface DashboardDeps {
  readonly access: Access;
  readonly dashboard: DashboardHost;
  readonly store: Store;
  readonly log: Logger;
  /** Masked in all that is shown. */
  readonly secrets: readonly string[];
  readonly transcriptDays: number;
}
