import type { Figures, Milestone } from '../core/task/figures.ts';
import type { Overrun } from '../core/task/stop.ts';
import type { Bill, Spend } from '../core/task/task.ts';
import { count, paragraphs } from '../lib/format.ts';
import { bullets, code } from './safe-markdown.ts';

export function dollars(usd: number | null): string {
  if (usd === null) return 'cost unknown';
  return usd > 0 && usd < 0.005 ? 'under $0.01' : `$${usd.toFixed(2)}`;
}

function tokens({ tokens, cachedTokens }: Spend): string {
  return count(tokens, 'token') + (cachedTokens > 0 ? ` (${cachedTokens.toLocaleString('en')} cached)` : '');
}

export function duration(minutes: number): string {
  return minutes < 1 ? `${Math.round(minutes * 60)} s` : `${Math.round(minutes)} min`;
}

export function describeBill(bill: Bill): string {
  if (bill.calls === 0) return 'Nothing spent';
  return [duration(bill.minutes), count(bill.calls, 'model call'), tokens(bill), dollars(bill.usd)].join(' · ');
}

/** Null when every call has a price. */
export function unpricedNotice({ lines }: Bill): string | null {
  const names = [...new Set(lines.flatMap(({ model, usd }) => (usd === null ? [code(model)] : [])))];
  if (names.length === 0) return null;
  return `The price of ${names.join(' and ')} is not known, so only the token limit applies to those calls, not the dollar limit. The operator can set a price in the models file.`;
}

export function billTable({ lines }: Bill): string {
  const rows = lines.map((line) => [
    line.stage,
    code(line.model.replaceAll('|', ' ')),
    line.calls,
    tokens(line),
    dollars(line.usd),
  ]);
  return [['Stage', 'Model', 'Calls', 'Tokens', 'Cost'], Array(5).fill('---'), ...rows]
    .map((row) => `| ${row.join(' | ')} |`)
    .join('\n');
}

export function describeUse({ scope, unit, used, limit }: Overrun): string {
  const amount = (value: number): string => {
    return unit === 'usd'
      ? `$${value.toFixed(2)}`
      : value.toLocaleString('en', { maximumFractionDigits: unit === 'tokens' ? 0 : 2 });
  };
  const owners = {
    task: "the task's budget",
    repository: "the repository's budget for this month",
    installation: "the installation's budget for today",
  };
  return `${amount(used)} of ${amount(limit)}${unit === 'usd' ? '' : ` ${unit}`} in ${owners[scope]}`;
}

export function budgetRemedy({ scope, unit }: Overrun): string {
  switch (scope) {
    case 'task':
      return `The limit is \`limits.${unit}\` in \`agent.yml\`.`;
    case 'repository':
      return `Raise \`limits.monthly_${unit}\` in \`agent.yml\`, or wait for the next month (UTC).`;
    case 'installation':
      return `The operator can raise \`AGENT_DAILY_${unit.toUpperCase()}\`. Otherwise, wait for the next day (UTC).`;
  }
}

/** Null until a task has ended. A figure with no data behind it is left out. */
export function describeFigures(figures: Figures): string | null {
  const { tasks, followUps, provable, proven, opened, attempts, minutesToPull } = figures;
  if (tasks + followUps === 0) return null;
  const lines = [
    provable > 0 && `Proven: ${share(proven, provable)} of the fixes and features delivered`,
    opened > 0 && `Pull requests: ${pulls(figures)}`,
    attempts !== null && `Attempts: ${attempts.toFixed(1)} per task`,
    minutesToPull !== null && `Time to pull request: ${duration(minutesToPull)} (median)`,
    `Spent: ${spend(figures)}`,
  ];
  return paragraphs(
    `**In this repository:** ${count(tasks, 'task')}${followUps > 0 ? ` and ${count(followUps, 'follow-up')}` : ''} so far.`,
    bullets(lines.filter((line) => line !== false)),
  );
}

export function milestoneLine({ number, figures: { opened, merged, usdPerMerged } }: Milestone): string {
  const cost = usdPerMerged === null ? '' : `, at ${dollars(usdPerMerged)} for each merge`;
  return `🏁 This is Redgreen's ${number}th task in this repository: ${count(opened, 'pull request')} opened and ${merged} merged so far${cost}.`;
}

function pulls({ opened, merged, edited, closed, mergeRate }: Figures): string {
  const edits = edited > 0 ? ` (${edited} with a person's edits)` : '';
  const rate = mergeRate === null ? '' : `; merge rate ${percent(mergeRate)}`;
  return `${merged} merged${edits}, ${closed} closed, ${opened - merged - closed} open${rate}`;
}

function spend({ usd, usdPerMerged, tokens }: Figures): string {
  const each = usdPerMerged === null ? '' : `, or ${dollars(usdPerMerged)} per merged pull request`;
  return `${count(tokens, 'token')}, ${dollars(usd)}${each}`;
}

function share(part: number, whole: number): string {
  return `${percent(part / whole)} (${part} of ${whole})`;
}

/** Rounded down, so that 100% means all. */
export function percent(rate: number): string {
  return `${Math.floor(Math.round(rate * 1e6) / 1e4)}%`;
}
