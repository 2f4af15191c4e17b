import { gateSchema } from '../domain/stage.ts';
import type { Attempt, Candidate, Policy, State } from '../domain/state.ts';
import { lookAgain } from './attachments.ts';
import { authorOf } from './documents.ts';
import { isSettled } from './route.ts';
import { endAttempt } from './setback.ts';
import { codeFrom, markDone, newRound, repin, resume, undo } from './transitions.ts';
import { isVeto, objectionsTo } from './verdicts.ts';

/** A person resumes a waiting task: the same history, with fresh attempts and a fresh budget. */
export function retry(state: State, guidance: string | null, policy: Policy): State {
  if (state.status !== 'waiting') return state;
  const resumed: State = {
    ...newRound(lookAgain(state, guidance)),
    pauses: 0,
    // A plan that was asked for by name still needs its approval, whatever the settings say.
    policy: { ...policy, planApproval: policy.planApproval || state.policy.planApproval },
    guidance: guidance ? [...state.guidance, guidance] : state.guidance,
  };
  const cause = state.stop?.cause;
  if (cause === 'plan-approval') return guidance ? undo(resumed, 'plan') : resumed;
  // No prompt is left on the way that the guidance could reach, so the coder gets it.
  if (guidance && state.candidate && isReadyToPush(state)) return codeFrom(resumed, state.candidate.change.tree);
  // With no work to lose, the task takes up whatever was mended in the repository meanwhile.
  const hasWork =
    state.kind !== 'review' && ('reproduce' in state.done || state.candidate || state.attempts.length > 0);
  return cause === 'subtask' || !hasWork ? repin(resumed) : resumed;
}

function isReadyToPush(state: State): boolean {
  return state.publishing || (state.kind !== 'review' && gateSchema.options.every((gate) => isSettled(state, gate)));
}

export function awaitsApproval({ stop }: State): boolean {
  return stop?.cause === 'plan-approval' || stop?.cause === 'push-approval';
}

export function approve(state: State): State {
  if (!awaitsApproval(state)) return state;
  const tree = state.stop?.cause === 'push-approval' ? (state.candidate?.change.tree ?? null) : null;
  return { ...resume(state), approved: { plan: true, tree } };
}

/** What the task waited for has come. A subtask changes the base, so the work starts again on it. */
export function wake(state: State): State {
  if (state.stop?.cause === 'time' || state.stop?.cause === 'crowded') return resume(state);
  return state.stop?.cause === 'subtask' ? repin(newRound(state)) : state;
}

/** The attempt that came furthest among those that may be pushed at all. */
export function bestCandidate(state: State): Candidate | null {
  const stopped = state.status === 'failed' || state.status === 'waiting';
  if (!stopped || state.kind === 'review' || !('fetch' in state.done)) return null;
  const ended = state.attempts.filter((attempt) => isOnPresentPins(state, attempt)).map(({ candidate }) => candidate);
  const candidates = [...ended, state.untidied, state.candidate].filter((candidate) => candidate !== null);
  const judged = [...state.attempts.map(({ candidate }) => candidate), state.candidate];
  const vetoed = judged.filter((candidate) => objectionsTo(candidate).some(isVeto));
  const allowed = candidates.filter(({ change, verdicts }) => {
    // Once security has objected, a change that it has not cleared may well have the same fault.
    const cleared = vetoed.length === 0 || verdicts.security?.status === 'passed';
    return verdicts.guard?.status === 'passed' && cleared && !vetoed.some((bad) => bad?.change.tree === change.tree);
  });
  return allowed.toSorted((a, b) => checksPassed(a) - checksPassed(b)).at(-1) ?? null;
}

/** A tree made on other commits would silently undo what has come since. An update may merge anew in each round. */
function isOnPresentPins(state: State, { start, round }: Attempt): boolean {
  return start === state.pins?.start && (state.kind !== 'update' || round === state.round);
}

function checksPassed({ verdicts }: Candidate): number {
  return Object.values(verdicts).filter(({ status }) => status === 'passed').length;
}

export function publish(state: State): State {
  const candidate = bestCandidate(state);
  if (!candidate) return state;
  // A veto on the candidate that is set aside must stay on record.
  const objections = objectionsTo(state.candidate);
  const filed = objections.some(isVeto) ? endAttempt(state, { type: 'objections', objections }, null) : state;
  const cleared = codeFrom(resume(filed), state.from);
  return markDone({ ...cleared, candidate, publishing: true, rebases: 0 }, authorOf(state));
}
