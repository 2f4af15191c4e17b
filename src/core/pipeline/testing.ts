// What follows from running code: the verify, suite and quality stages, and the tester's own tests.
import type { Evidence, Review } from '../task/evidence.ts';
import type { TesterReview } from '../task/outcome.ts';
import { changeOf, evidenceSoFar, type State } from '../task/state.ts';
import { endAttempt, mayRewriteWeakTests } from './attempts.ts';
import { markDone, propose, unfreeze, wait } from './transitions.ts';
import { judge, plainVerdict, recordVerdict } from './verdicts.ts';

export function afterVerify(state: State, evidence: Evidence): State {
  const { proof } = evidence;
  if (proof.status === 'unproven') {
    if (evidenceSoFar(state.withoutTestersTests)?.proof.status === 'proven') return dropTestersTests(state);
    if (evidenceSoFar(state.preRefactorCandidate)?.proof.status === 'proven')
      return dropRefactoring(state, proof.reason);
  }
  if (proof.status === 'unproven' && proof.isTestAtFault) {
    const { reason } = proof;
    if (mayRewriteWeakTests(state)) return unfreeze(endAttempt(state, { type: 'weak-test', reason }, null));
    if (state.policy.proofRequired && state.kind !== 'review') return wait(state, { cause: 'untestable', reason });
  }
  const seen = evidence.extent === 'provisional' ? { provisional: evidence } : { evidence };
  const candidate = state.candidate && { ...state.candidate, ...seen };
  // The whole suite may yet show that a refactoring has to be dropped.
  const preRefactorCandidate = 'provisional' in seen ? state.preRefactorCandidate : null;
  return recordVerdict({ ...state, candidate, preRefactorCandidate }, 'verify', plainVerdict('passed', ''));
}

export function afterSuite(state: State, evidence: Evidence): State {
  if (!state.candidate) return state;
  const { provisional: _, ...candidate } = state.candidate;
  return recordVerdict(
    { ...state, candidate: { ...candidate, evidence }, preRefactorCandidate: null },
    'suite',
    plainVerdict('passed', ''),
  );
}

/** Forgets what `verify` saw of the candidate. */
export function unverify(state: State): State {
  if (!state.candidate) return state;
  const { provisional: _provisional, ...candidate } = state.candidate;
  const { verify: _verify, ...verdicts } = candidate.verdicts;
  return { ...state, candidate: { ...candidate, verdicts, evidence: null } };
}

export function afterQuality(state: State, review: Review): State {
  const verdict = judge('quality', review, state.policy.reviewMode);
  return verdict.status === 'failed' && state.withoutTestersTests
    ? dropTestersTests(state)
    : recordVerdict(state, 'quality', verdict);
}

/** The tester's verdict holds for the tree with its own tests added too. Every other check judges that tree anew. */
export function afterTester(state: State, { challenge, extendedTree, ...review }: TesterReview): State {
  const change = changeOf(state);
  const verdict = judge('tester', review, state.policy.reviewMode);
  const challenges = challenge
    ? [...state.challenges, { ...challenge, tree: change.tree, isOverruled: false }]
    : state.challenges;
  const judged = recordVerdict({ ...state, challenges }, 'tester', verdict);
  if (!extendedTree || verdict.status !== 'passed') return judged;
  const extended = propose({ ...judged, withoutTestersTests: judged.candidate }, { ...change, tree: extendedTree });
  return recordVerdict(extended, 'tester', verdict);
}

/** A test of the tester's that breaks a rule, the suite or the linter must not cost the change an attempt. */
export function dropTestersTests(state: State): State {
  return { ...state, candidate: state.withoutTestersTests, withoutTestersTests: null };
}

export function dropRefactoring(state: State, reason: string): State {
  const restored = { ...state, candidate: state.preRefactorCandidate, preRefactorCandidate: null };
  return markDone(restored, 'refactor', `The refactoring was dropped. ${reason}`);
}
