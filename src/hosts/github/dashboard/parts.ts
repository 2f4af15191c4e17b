import type { NamedRepository } from '../../../store/repositories.ts';
import type { Address } from '../api/app.ts';
import type { VisitParts } from '../webhooks/visit.ts';

export interface DashboardParts extends VisitParts {
  readonly apiUrl: string;
  /** In lower case. Empty means every owner. */
  readonly allowedOwners: readonly string[];
}

/** Anyone can install a public App, and the dashboard must be no way around the operator's list. */
export function isServed({ allowedOwners }: DashboardParts, owner: string): boolean {
  return allowedOwners.length === 0 || allowedOwners.includes(owner.toLowerCase());
}

export function addressOf({ id, accountId }: Pick<NamedRepository, 'id' | 'accountId'>): Address {
  return { installationId: Number(accountId), repositoryId: Number(id) };
}
