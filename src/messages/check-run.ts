import { breaksBuild } from '../core/pipeline/verdicts.ts';
import type { Evidence, Finding, Verdict } from '../core/task/evidence.ts';
import type { State } from '../core/task/state.ts';
import type { CheckRunName, Conclusion } from '../core/task/task.ts';
import { count, cutBytes, oneLine, paragraphs } from '../lib/format.ts';
import { spellOut } from '../lib/text.ts';
import { describeRuntimes } from './environment.ts';
import { describeEvidence, describeGaps } from './evidence.ts';
import { describeFinding } from './findings.ts';
import { describeMeasurement } from './measurements/index.ts';
import { bullets, code, phrase, plain, prose } from './safe-markdown.ts';

const MAX_LISTED_FINDINGS = 12;
/** GitHub accepts this many annotations in one request. */
const MAX_ANNOTATIONS = 50;

interface Annotation {
  readonly path: string;
  readonly line: number;
  readonly endLine?: number;
  readonly level: 'notice' | 'warning' | 'failure';
  readonly title: string;
  readonly message: string;
}

export interface CheckOutput {
  readonly title: string;
  readonly summary: string;
  readonly annotations: readonly Annotation[];
}

export function checkOutput(state: State, check: CheckRunName, conclusion: Conclusion, head: string): CheckOutput {
  const verdict = state.candidate?.verdicts[check];
  const evidence = check === 'tester' ? state.candidate?.evidence : null;
  const acceptance = check === 'tester' ? describeAcceptance(state, conclusion) : null;
  const annotations = [...(verdict ? annotateVerdict(verdict) : []), ...annotateUnguarded(evidence)];
  return {
    title: acceptance?.title ?? title(state, check, conclusion),
    summary: paragraphs(
      acceptance?.summary,
      check === 'tester' && paragraphs(describeEvidence(state, head), describeGaps(state)),
      verdict ? describeVerdict(verdict) : whyNoVerdict(state),
      describeRuntimes(evidence?.runtimes ?? []),
    ),
    annotations: annotations.slice(0, MAX_ANNOTATIONS),
  };
}

/** Null unless the conclusion depends on whether a maintainer has accepted an unproven change. */
function describeAcceptance({ candidate, accepted }: State, conclusion: Conclusion): CheckOutput | null {
  const status = candidate?.verdicts.tester?.status;
  if (candidate?.evidence?.proof.status !== 'unproven' || (status !== 'passed' && status !== 'dismissed')) return null;
  if (conclusion === 'action_required') return AWAITS_ACCEPTANCE;
  if (accepted?.tree !== candidate.change.tree) return null;
  return simpleOutput(
    `Unproven, accepted by ${accepted.by}`,
    `${code(accepted.by)} accepted this change without proof. Any further change needs proof, or a new acceptance.`,
  );
}

function title({ candidate }: State, check: CheckRunName, conclusion: Conclusion): string {
  const verdict = candidate?.verdicts[check];
  const testsTitle = check === 'tester' && testerTitle(candidate, conclusion);
  if (testsTitle) return testsTitle;
  switch (conclusion) {
    case 'success':
      return verdict?.findings.length ? `Passed, with ${count(verdict.findings.length, 'comment')}` : 'No findings';
    case 'failure':
      return count(verdict?.blocking.length ?? 0, 'blocking finding');
    case 'neutral':
      return verdict?.status === 'dismissed' ? 'Findings dismissed by the arbiter' : 'Unproven';
    case 'action_required':
      return verdict?.status === 'incomplete' ? 'Only part of the change was reviewed' : 'No verdict';
    case 'skipped':
      return 'Skipped';
    case 'cancelled':
      return 'Cancelled';
  }
}

function testerTitle(candidate: State['candidate'], conclusion: Conclusion): string | null {
  if (candidate?.verdicts.verify?.status === 'failed') return 'Tests fail';
  if (breaksBuild(candidate)) return 'The build or a linter fails';
  if (conclusion === 'failure' && !candidate?.verdicts.tester) return 'A document does not open';
  if (conclusion !== 'success') return null;
  const proof = candidate?.evidence?.proof;
  if (proof?.status !== 'proven') return 'Tests pass';
  return 'measurement' in proof
    ? cutBytes(plain(describeMeasurement(proof.measurement).title), 250)
    : 'Reproduced and passing';
}

function describeVerdict({ summary, status, blocking, findings, unseen, note }: Verdict): string {
  const list = (heading: string, listed: readonly Finding[]): string | false => {
    return listed.length > 0 && `**${heading}**\n${bullets(listed.map(describeFinding), MAX_LISTED_FINDINGS)}`;
  };
  return (
    paragraphs(
      prose(summary, 4000),
      list(note ? 'Dismissed' : 'Blocking', blocking),
      note && `The arbiter's reason: ${phrase(note, 2000)}`,
      list(status === 'failed' ? 'Not blocking' : 'Comments', findings),
      unseen.length > 0 &&
        `**Not reviewed, because the change is too large or the file is binary:**\n${bullets(
          unseen.map((path) => code(path)),
          20,
        )}`,
    ) || 'Nothing to report.'
  );
}

function whyNoVerdict({ stop, status }: State): string {
  if (status === 'cancelled') return 'The task was cancelled before this stage gave a verdict.';
  const cause = stop?.cause === 'errored' ? ` The ${stop.stage} stage errored: ${phrase(stop.reason, 1000)}` : '';
  return `This stage gave no verdict on this commit.${cause}\n\nPress Retry to run the checks again.`;
}

function annotateVerdict({ status, blocking, findings }: Verdict): Annotation[] {
  return [
    ...blocking.flatMap((finding) => annotate(finding, status === 'failed' ? 'failure' : 'notice')),
    ...findings.flatMap((finding) => annotate(finding, 'warning')),
  ];
}

function annotate({ path, line, title, detail }: Finding, level: Annotation['level']): Annotation[] {
  if (!path) return [];
  const heading = cutBytes(plain(oneLine(spellOut(title))), 250);
  const message = plain(spellOut(detail)).trim() || heading || 'See the summary.';
  return [{ path, line: Math.max(line ?? 1, 1), level, title: heading, message }];
}

function annotateUnguarded(evidence: Evidence | null | undefined): Annotation[] {
  return (evidence?.unguarded ?? []).map(({ path, line, lines, removed }) => {
    const part = removed === undefined ? 'this change' : `\`${plain(spellOut(removed))}\``;
    const message = `The tests still pass without ${part}. It may need a test, or not be needed.`;
    return {
      path,
      line,
      endLine: line + Math.max(lines, 1) - 1,
      level: 'notice',
      title: 'No test needs this',
      message,
    };
  });
}

function simpleOutput(title: string, summary: string): CheckOutput {
  return { title, summary, annotations: [] };
}

const AWAITS_ACCEPTANCE = simpleOutput(
  'Unproven, waits for a maintainer',
  'To accept this change without proof, someone with write access comments `/agent approve` on the pull request.',
);
export const NOT_CHECKED = simpleOutput(
  'Not checked',
  'The request was cancelled, or the pull request has a newer commit. Press Retry to check its latest commit.',
);
export const NOT_ASKED_FOR = simpleOutput(
  'Not requested',
  'Redgreen did not check this commit. Someone with write access can press Retry.',
);
export const NEEDS_A_WRITER = simpleOutput(
  'Waits for a maintainer',
  'Redgreen checks this commit when someone with write access presses Retry or comments `/agent review`.',
);
export const IN_MERGE_QUEUE = simpleOutput(
  'Checked on the pull request',
  "Redgreen's checks run on a pull request's latest commit, and are not repeated in the merge queue.",
);
