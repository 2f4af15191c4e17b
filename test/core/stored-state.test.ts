import { parseState } from '../../src/store/stored-state.ts';
import { disputed, distinctFailures, run } from './pipeline/simulation.ts';

/** A task with a failed attempt and a disputed test, at the moment when the arbiter is due. */
const [deadlocked] = run({ verify: distinctFailures(1), code: [undefined, disputed()] }).given('arbiter');

/** The same state in the format of version 1. */
function asVersion1({ resetTree, attemptBaseTree, preRefactorCandidate, parentKind, ...state }, fields = {}) {
  const withSetback = ({ cause, ...rest }) => ({ ...rest, setback: cause });
  const { requestedStages: _, ...notes } = state.notes;
  return JSON.stringify({
    ...state,
    version: 1,
    policy: { ...state.policy, pushApproval: true },
    notes,
    floor: resetTree,
    from: attemptBaseTree,
    untidied: preRefactorCandidate,
    deadlock: withSetback(state.deadlock),
    attempts: state.attempts.map(withSetback),
    ...fields,
  });
}

test('a state of version 1 keeps its attempts, its deadlock and its trees', () => {
  const state = { ...deadlocked, attemptBaseTree: 'kept', preRefactorCandidate: deadlocked.attempts[0].candidate };

  expect(state).toMatchObject({ attempts: [{ cause: { type: 'failure' } }], deadlock: { cause: { type: 'dispute' } } });
  expect(parseState(asVersion1(state))).toEqual({ ...state, policy: { ...state.policy, pushApproval: 'always' } });
});

test("a specialist's stages in version 1 are still requested", () => {
  const recall = { specialist: { name: 'dates', stages: ['research', 'quality'] } };
  const { notes } = parseState(asVersion1(deadlocked, { notes: { ...deadlocked.notes, recall } }));

  expect(notes).toMatchObject({ recall, requestedStages: ['research', 'quality'] });
});

test("the parent's kind comes from the brief, unless version 1 marked the task as following a document", () => {
  expect(parseState(asVersion1(deadlocked), 'feature').parentKind).toBe('feature');
  expect(parseState(asVersion1(deadlocked, { followsDocument: true })).parentKind).toBe('document');
});

test('the current version is read as it is, and a newer one is refused', () => {
  expect(parseState(JSON.stringify(deadlocked))).toEqual(deadlocked);
  expect(() => parseState(JSON.stringify({ ...deadlocked, version: 3 }))).toThrow();
});
