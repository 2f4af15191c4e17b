import { passed } from '../../../src/core/task/outcome.ts';
import { broken, found, moved, pinsAt, readBack, run, triaged } from './course.ts';

const triage = triaged({ kind: 'document' });
const JUDGED = 'guard reviewer security';
const followUp = (kind, script = {}) => run(script, { kind, parentKind: 'document' });
const merge = (conflicts) => passed({ pins: pinsAt('c0'), tree: 'merged', conflicts, title: 'Merge' });

test('a document needs no install and no tests', () => {
  const task = run({ triage });
  expect(task.trail).toBe(`fetch triage recall document ${JUDGED} commit deliver`);
  expect(task.checks).toEqual({ reviewer: 'success', tester: 'skipped', security: 'success' });
});

test('an objection leads straight to another attempt, which has the outline', () => {
  const task = run({ triage, reviewer: found('high') });
  expect(task.trail).toContain(`document ${JUDGED} document ${JUDGED} commit`);
});

test('an outline that cannot be rendered costs an attempt', () => {
  expect(run({ triage, document: broken('patch') }).state).toMatchObject({ status: 'succeeded', attempts: [{}] });
});

test('a rejected document can be published with its checks as they are', () => {
  const task = run({ triage, reviewer: found('high') }, { attempts: 1 });
  expect(task.send({ type: 'publish' }).run().trail).toBe('commit deliver');
  expect(task.checks).toEqual({ reviewer: 'failure', tester: 'skipped', security: 'success' });
});

test.each([
  [[], JUDGED],
  [['a.docx'], `document ${JUDGED}`],
  [['a.docx~base'], `code ${JUDGED}`],
])('on a moved base with conflicts in %j, it is judged again', (conflicts, again) => {
  expect(run({ triage, commit: moved('c1', conflicts) }).trail).toContain(`commit ${again} commit deliver`);
});

test.each([
  ['revise', {}, `fetch recall document ${JUDGED} commit deliver`],
  ['review', {}, `fetch ${JUDGED}`],
  ['update', {}, `fetch merge ${JUDGED} commit deliver`],
  ['update', { merge: merge(['a.docx']) }, `fetch merge document ${JUDGED} commit deliver`],
  ['review', { guard: readBack(false) }, 'fetch guard prepare verify reviewer tester security'],
])("a %s of a document's pull request: %#", (kind, script, trail) => {
  expect(followUp(kind, script).trail).toBe(trail);
});

test("a review fails the tester's check when the document does not open", () => {
  expect(followUp('review', { guard: broken('patch') }).checks.tester).toBe('failure');
});
