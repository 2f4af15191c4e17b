import assert from 'node:assert/strict';
import fc from 'fast-check';
import { apply } from '../../../src/core/pipeline/apply.ts';
import { next } from '../../../src/core/pipeline/next.ts';
import { stageSchema } from '../../../src/core/task/routes.ts';
import { stateSchema } from '../../../src/core/task/state.ts';
import { InvariantChecker } from './invariants.ts';
import { RandomTask } from './random-task.ts';

const SEQUENCES = 4000;
const COMMANDS_PER_TASK = 8;
const seeds = fc.noShrink(fc.noBias(fc.nat()));

function* steps(seed) {
  const random = new RandomTask(seed);
  let state = random.task();
  for (let commands = 0; !['succeeded', 'cancelled'].includes(state.status); ) {
    if (state.stop && commands++ === COMMANDS_PER_TASK) return;
    const event = random.event(state);
    const after = apply(state, event);
    yield [state, event, after];
    state = after;
  }
}

function landmarks(before, event, after) {
  const verdicts = Object.values(after.candidate?.verdicts ?? {});
  const isDelivered = after.delivery !== null;
  return [
    event.stage ?? (after !== before && event.type),
    after.stop !== before.stop && after.stop?.cause,
    ...after.attempts
      .slice(before.attempts.length)
      .flatMap(({ ruling, escalated, cause }) => [ruling?.ruling, escalated && 'escalated', cause.type]),
    before.preRefactorCandidate && after.candidate === before.preRefactorCandidate && 'tidying dropped',
    before.withoutTestersTests && after.candidate === before.withoutTestersTests && "tester's tests dropped",
    isDelivered && after.challenges.some(({ isOverruled }) => isOverruled) && 'delivered past a wrong test',
    event.type === 'publish' && after === before && after.stop && verdicts.length > 0 && 'publish refused',
    isDelivered && (after.publishing ? 'published' : 'delivered'),
    isDelivered && after.rebases > 0 && 'delivered on a moved head',
    isDelivered && after.round > 1 && 'delivered after a retry',
    isDelivered && verdicts.some(({ status }) => status === 'dismissed') && 'delivered with findings dismissed',
  ].filter(Boolean);
}

function expectSavingChangesNothing([before, event, after]) {
  const loaded = stateSchema.parse(JSON.parse(JSON.stringify(before)));
  assert.deepEqual(loaded, before);
  assert.deepEqual(apply(loaded, event), after);
}

test('every task stops, pushes only what its checks allowed on that exact tree, and can be saved anywhere', () => {
  const reached = new Map();
  const property = fc.property(seeds, (seed) => {
    const checker = new InvariantChecker();
    const all = [...steps(seed)];
    for (const [before, event, after] of all) {
      checker.see(before, event, after);
      if (after.status === 'running' && next(after).length === 0) throw new Error('Running, with nothing to run');
      for (const landmark of landmarks(before, event, after)) reached.set(landmark, (reached.get(landmark) ?? 0) + 1);
    }
    // One sequence in fifty is saved at every step, and the others at one step each.
    (seed % 50 === 0 ? all : [all[seed % all.length]]).forEach(expectSavingChangesNothing);
  });
  fc.assert(property, { seed: 1, numRuns: SEQUENCES });

  const expected = [
    ...stageSchema.options,
    ...['retry', 'approve', 'publish', 'wake', 'cancel', 'overrun'],
    ...['question', 'not-reproduced', 'untestable', 'blocked', 'environment', 'errored', 'budget', 'time', 'moved'],
    ...['plan-approval', 'push-approval', 'deadlock', 'attempts', 'same-tree', 'syntax', 'same-failure', 'refused'],
    ...['conditions', 'rewrite_test', 'ask_human', 'escalated', 'tidying dropped', 'publish refused', 'published'],
    ...['weak-test', "tester's tests dropped", 'delivered past a wrong test'],
    ...['delivered', 'delivered on a moved head', 'delivered after a retry', 'delivered with findings dismissed'],
  ];
  expect(expected.filter((landmark) => (reached.get(landmark) ?? 0) < 3)).toEqual([]);
});
