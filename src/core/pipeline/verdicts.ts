import type { Finding, Review, Severity, Verdict } from '../task/evidence.ts';
import { type Check, checkSchema } from '../task/routes.ts';
import type { ReviewMode } from '../task/settings.ts';
import type { Candidate, Objection, State } from '../task/state.ts';

const SERIOUS: readonly Severity[] = ['critical', 'high'];

const BLOCKING: Record<ReviewMode, readonly Severity[]> = {
  paranoid: [...SERIOUS, 'medium', 'low'],
  strict: [...SERIOUS, 'medium'],
  standard: SERIOUS,
  relaxed: ['critical'],
  custom: SERIOUS,
};

/** Whether this is a serious security finding, which no review mode and no arbiter can let through. */
export function isVeto({ check, finding }: Objection): boolean {
  return check === 'security' && SERIOUS.includes(finding.severity);
}

function blocks(check: Check, finding: Finding, mode: ReviewMode): boolean {
  // The quality stage reports only what tools call errors, and a failing test is no matter of opinion either.
  return (
    check === 'quality' ||
    finding.basis !== undefined ||
    isVeto({ check, finding }) ||
    BLOCKING[mode].includes(finding.severity)
  );
}

/** Code derives the verdict from the findings; a model's own opinion of them does not count. */
export function judge(check: Check, review: Review, mode: ReviewMode): Omit<Verdict, 'tree'> {
  const blocking = review.findings.filter((finding) => blocks(check, finding, mode));
  const findings = review.findings.filter((finding) => !blocking.includes(finding));
  const status = blocking.length > 0 ? 'failed' : review.unseen.length > 0 ? 'incomplete' : 'passed';
  return { ...review, status, blocking, findings, note: '' };
}

export function plainVerdict(status: Verdict['status'], summary: string, note = ''): Omit<Verdict, 'tree'> {
  return { status, summary, note, blocking: [], findings: [], unseen: [] };
}

/** Records a verdict on the current candidate, under that candidate's tree. */
export function recordVerdict(state: State, check: Check, verdict: Omit<Verdict, 'tree'>): State {
  const { candidate } = state;
  if (!candidate) throw new Error(`The ${check} stage ran with no change to judge.`);
  const verdicts = { ...candidate.verdicts, [check]: { ...verdict, tree: candidate.change.tree } };
  return { ...state, candidate: { ...candidate, verdicts } };
}

export function objectionsTo(candidate: Candidate | null): Objection[] {
  return checkSchema.options.flatMap((check) => {
    const verdict = candidate?.verdicts[check];
    return verdict?.status === 'failed' ? verdict.blocking.map((finding) => ({ check, finding })) : [];
  });
}

/** Whether the repository's own build, linter or type checker finds an error that the base commit does not have. */
export function breaksBuild(candidate: Pick<Candidate, 'verdicts'> | null): boolean {
  const verdict = candidate?.verdicts.quality;
  return verdict?.status === 'failed' && verdict.blocking.some(({ basis }) => basis === 'tool');
}
