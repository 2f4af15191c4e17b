import { z } from 'zod';
import type { State, Status } from '../../../core/task/state.ts';
import type { Spend } from '../../../core/task/task.ts';
import { count, oneLine } from '../../../lib/format.ts';
import { type Html, html } from '../../html.ts';
import type { KnownRepository } from '../../ports.ts';
import { badge, type Option, select, type Tone } from './elements.ts';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const DATE = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', year: 'numeric', timeZone: 'UTC' });

/** The decimal places for the cost of one call or stage, which is often less than a cent. */
export const FINE_DIGITS = 3;

const numberedSchema = z.object({ number: z.int() });

export const STATUS_TONES: Record<Status, Tone> = {
  queued: 'due',
  running: 'busy',
  waiting: 'held',
  succeeded: 'good',
  failed: 'bad',
  cancelled: 'off',
};

export function money(usd: number, digits = 2): string {
  const least = 10 ** -digits;
  if (usd > 0 && usd < least / 2) return `<${money(least, digits)}`;
  return `$${usd.toLocaleString('en', { minimumFractionDigits: digits, maximumFractionDigits: digits })}`;
}

/** Shows tokens when the price is unknown. */
export function spend({ usd, tokens }: Pick<Spend, 'usd' | 'tokens'>, digits?: number): string {
  return usd === null ? `${compact(tokens)} tokens` : money(usd, digits);
}

export function compact(amount: number): string {
  return COMPACT.format(amount);
}

export function elapsed(milliseconds: number): string {
  if (milliseconds < 10 * SECOND) return `${(Math.max(milliseconds, 0) / SECOND).toFixed(1)} s`;
  if (milliseconds < 2 * MINUTE) return `${Math.round(milliseconds / SECOND)} s`;
  if (milliseconds < 2 * HOUR) return `${Math.round(milliseconds / MINUTE)} min`;
  return milliseconds < 2 * DAY ? `${Math.round(milliseconds / HOUR)} h` : count(Math.round(milliseconds / DAY), 'day');
}

export function ago(at: Date, now: Date): Html {
  const age = now.getTime() - at.getTime();
  const recent = age < 2 * MINUTE ? 'just now' : `${elapsed(age)} ago`;
  const stamp = at.toISOString();
  const exact = `${stamp.slice(0, 10)} ${stamp.slice(11, 19)} UTC`;
  return html`<time datetime="${stamp}" title="${exact}">${age < 14 * DAY ? recent : DATE.format(at)}</time>`;
}

export function titleOf(title: string): string {
  return oneLine(title) || 'Untitled';
}

/** Returns the number of the issue or pull request on which the task was requested. */
export function threadNumber(origin: unknown): number | null {
  return numberedSchema.safeParse(origin).data?.number ?? null;
}

/** Falls back to the id, because a repository's name is known only after a webhook has mentioned it. */
export function repositoryName(known: readonly KnownRepository[], repositoryId: string): string {
  return known.find(({ id }) => id === repositoryId)?.name ?? `repository ${repositoryId}`;
}

export function repositorySelect(repositories: readonly KnownRepository[], chosen: string | undefined): Html {
  const options = repositories.map(({ id, name }): Option => [id, name]);
  return select('repository', 'Repository', [['', 'All repositories'], ...options], chosen);
}

/** A task that failed or was cancelled delivered nothing, so it is not called proven even if its test went green. */
export function proofBadge({ candidate, status }: State): Html | null {
  const proof = candidate?.evidence?.proof.status;
  if (proof === 'proven') return status === 'failed' || status === 'cancelled' ? null : badge('good', 'Proven');
  return proof === 'unproven' ? badge('warning', 'Unproven') : null;
}
