// What `redgreen verify` prints.
import { breaksBuild } from '../core/pipeline/verdicts.ts';
import { pinsOf, type State } from '../core/task/state.ts';
import { paragraphs } from '../lib/format.ts';
import { describeRuntimes } from './environment.ts';
import { describeEvidence, describeGaps } from './evidence.ts';
import { fenced, phrase } from './safe-markdown.ts';

export interface Verification {
  readonly proof: 'proven' | 'unproven' | 'broken';
  /** Null when it is proven. */
  readonly reason: string | null;
}

/** A run that could not finish proves nothing, and does not show that the change is broken either. */
export function verificationOf({ candidate, stop }: State): Verification {
  const { verdicts, evidence } = candidate ?? {};
  if (verdicts?.verify?.status === 'failed') return { proof: 'broken', reason: verdicts.verify.summary };
  if (breaksBuild(candidate)) return { proof: 'broken', reason: verdicts?.quality?.summary ?? null };
  if (stop)
    return {
      proof: 'unproven',
      reason: 'failure' in stop ? stop.failure.summary : 'reason' in stop ? stop.reason : stop.cause,
    };
  if (evidence?.proof.status === 'proven') return { proof: 'proven', reason: null };
  return {
    proof: 'unproven',
    reason: evidence?.proof.status === 'unproven' ? evidence.proof.reason : 'No test was run.',
  };
}

export function describeVerification(state: State): string {
  const { stop } = state;
  const { proof, reason } = verificationOf(state);
  const detail = stop && 'failure' in stop && stop.failure.detail;
  return paragraphs(
    stop
      ? paragraphs(
          `**The change could not be verified.** ${phrase(reason ?? '', 1000)}`,
          detail && fenced(detail, 4000),
        )
      : paragraphs(describeEvidence(state, pinsOf(state).start), describeGaps(state)),
    describeRuntimes(state.candidate?.evidence?.runtimes ?? []),
    `Result: ${proof}`,
  );
}
