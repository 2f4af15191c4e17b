import type { Spend } from '../../../core/task/task.ts';
import { count } from '../../../messages/text.ts';
import { type Html, html } from '../../html.ts';

const [SECOND, MINUTE, HOUR, DAY] = [1000, 60_000, 3_600_000, 86_400_000];
const COMPACT = new Intl.NumberFormat('en', { notation: 'compact', maximumFractionDigits: 1 });
const DATE = new Intl.DateTimeFormat('en-GB', { day: 'numeric', month: 'short', year: 'numeric', timeZone: 'UTC' });

/** The decimal places for the cost of one call or stage, which is often less than a cent. */
export const FINE_DIGITS = 3;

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
