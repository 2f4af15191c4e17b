import { paragraphs } from '../../lib/format.ts';
import { dollars, duration } from '../../messages/cost.ts';
import { bullets, code, fenced, phrase } from '../../messages/safe-markdown.ts';
import type { SkippedPage } from '../learning/recall-types.ts';
import type { BacktestCase, Observation, Profile } from './types.ts';

const MAX_ROWS = 100;
const MAX_PAGE_BYTES = 8000;
export const ORIGINS: Record<Profile['origin'], string> = {
  repository: 'this repository',
  grown: 'grown here',
  'built-in': 'built in',
};
const ARCHIVED_LABELS: Record<NonNullable<Profile['decidedBy']>, string> = {
  draft: 'archived',
  backtest: 'archived: did worse in its backtest',
  trial: 'archived: did worse in its trial',
  record: 'archived: its results declined',
  writer: 'archived by a maintainer',
};
const USAGE =
  'To read one, comment `/agent specialists <name>`. To change its status, comment `/agent specialists promote <name>` or `/agent specialists archive <name>`.';

export const SPECIALIST_REPLIES = {
  unknown: (typed: string, nearest: string): string =>
    `There is no specialist ${code(typed)}. Did you mean ${code(nearest)}? \`/agent specialists\` lists them all.`,
  noName: (verb: string): string => `Name the specialist: \`/agent specialists ${verb} <name>\`.`,
  promote: (name: string): string => `${code(name)} is active. Tasks that match it will use it.`,
  archive: (name: string): string => `${code(name)} is archived. New tasks will not use it.`,
};

export function specialistsList(
  profiles: readonly Profile[],
  skipped: readonly SkippedPage[],
  canGrow: boolean,
): string {
  return paragraphs(
    table(profiles.slice(0, MAX_ROWS)),
    profiles.length > MAX_ROWS && `${profiles.length - MAX_ROWS} more are not shown.`,
    skippedPages(skipped),
    !canGrow && 'No new ones are drafted until the operator sets `AGENT_LEARNING_USD`.',
    USAGE,
  );
}

export function specialistDetails(profile: Profile): string {
  const { words, labels, paths, kinds, stages, instructions } = profile.page;
  const lists = Object.entries({ Words: words, Labels: labels, Paths: paths, Kinds: kinds, 'Extra stages': stages })
    .filter(([, entries]) => entries.length > 0)
    .map(([heading, entries]) => `${heading}: ${entries.map((entry) => code(entry)).join(', ')}`);
  return paragraphs(table([profile]), bullets(lists), fenced(instructions, MAX_PAGE_BYTES));
}

/** Null when none was skipped. */
export function skippedPages(skipped: readonly SkippedPage[] = []): string | null {
  const entries = skipped.map(({ path, fault }) => `⚠️ ${code(path)} was skipped: ${phrase(fault, 600)}`);
  return entries.length > 0 ? bullets(entries) : null;
}

function table(profiles: readonly Profile[]): string {
  const rows = profiles.map((profile) => [
    code(profile.page.name),
    ORIGINS[profile.origin],
    describeStatus(profile),
    ...recordCells(profile),
    [describeBacktest(profile.backtest), describeTrial(profile.trial)].filter(Boolean).join(' '),
  ]);
  const headings = ['Specialist', 'From', 'Status', 'Tasks', 'Merged', 'Mean time', 'Mean cost', 'Evidence'];
  return [headings, headings.map(() => '---'), ...rows].map((row) => `| ${row.join(' | ')} |`).join('\n');
}

export function describeStatus({ status, decidedBy, age }: Profile): string {
  switch (status) {
    case 'candidate':
      return 'candidate, in its backtest';
    case 'trial':
      return 'on trial';
    case 'inconclusive':
      return 'inconclusive, not in use';
    case 'archived':
      return ARCHIVED_LABELS[decidedBy ?? 'draft'];
    case 'active':
      return decidedBy === null ? age : `${decidedBy === 'trial' ? 'graduated' : 'promoted'}, ${age}`;
  }
}

export function recordCells({ jobs }: Profile): (string | number)[] {
  if (jobs.length === 0) return [0, 0, '–', '–'];
  const mean = (values: readonly number[]): number => values.reduce((sum, value) => sum + value) / values.length;
  const costs = jobs.flatMap(({ usd }) => usd ?? []);
  return [
    jobs.length,
    jobs.filter(({ isMerged }) => isMerged).length,
    duration(mean(jobs.map(({ minutes }) => minutes))),
    dollars(costs.length === jobs.length ? mean(costs) : null),
  ];
}

export function describeBacktest(judged: readonly BacktestCase[]): string | null {
  if (judged.length === 0) return null;
  const solved = (side: 'solvedWith' | 'solvedWithout'): number => judged.filter((each) => each[side]).length;
  return `Backtest: of ${judged.length}, solved ${solved('solvedWith')} with it and ${solved('solvedWithout')} without.`;
}

function describeTrial(observations: readonly Observation[]): string | null {
  const merges = (withIt: boolean): string => {
    const group = observations.filter(({ hadCandidate }) => hadCandidate === withIt);
    return `${group.filter(({ isMerged }) => isMerged).length} of ${group.length}`;
  };
  return observations.length > 0 ? `Trial: merged ${merges(true)} with it and ${merges(false)} without.` : null;
}
