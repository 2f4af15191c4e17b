import { z } from 'zod';
import type { State, Status } from '../../../core/task/state.ts';
import { oneLine } from '../../../messages/text.ts';
import type { Html } from '../../html.ts';
import type { KnownRepository } from '../../ports.ts';
import { badge, type Option, select, type Tone } from './elements.ts';

const numberedSchema = z.object({ number: z.int() });

export const STATUS_TONES: Record<Status, Tone> = {
  queued: 'due',
  running: 'busy',
  waiting: 'held',
  succeeded: 'good',
  failed: 'bad',
  cancelled: 'off',
};

export function titleOf(title: string): string {
  return oneLine(title) || 'Untitled';
}

/** Returns the number of the issue or pull request on which the task was requested. */
export function threadNumber(origin: unknown): number | null {
  return numberedSchema.safeParse(origin).data?.number ?? null;
}

/** A repository's name is known only after a webhook has mentioned it. */
export function repositoryName(known: readonly KnownRepository[], repositoryId: string): string {
  return known.find(({ id }) => id === repositoryId)?.name ?? `repository ${repositoryId}`;
}

export function repositorySelect(repositories: readonly KnownRepository[], chosen: string | undefined): Html {
  const options = repositories.map(({ id, name }): Option => [id, name]);
  return select('repository', 'Repository', [['', 'All repositories'], ...options], chosen);
}

export function proofBadge({ candidate }: State): Html | null {
  const status = candidate?.evidence?.proof.status;
  if (status === 'proven') return badge('good', 'Proven');
  return status === 'unproven' ? badge('warning', 'Unproven') : null;
}
