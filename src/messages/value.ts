import { count, paragraphs } from '../lib/format.ts';
import type { Figures, Milestone } from '../store/value-types.ts';
import { dollars, duration } from './cost.ts';
import { bullets } from './inert.ts';

/** Null until something has ended. A figure that has nothing to rest on is left out. */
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
