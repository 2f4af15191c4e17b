import { unguidedLines } from '../../../src/features/guided/messages.ts';
import { coded, run, unlike } from './course.ts';

test('a code stage with no winner costs an attempt, and nothing is verified', () => {
  const task = run({ code: unlike(3) });

  expect(task.ending).toBe('failed: attempts');
  expect(task.given('code').map(({ attempts }) => attempts.length)).toEqual([0, 1, 2]);
  expect(task.given('verify')).toEqual([]);
});

test('a stage that gave way to the tool loop is remembered with its reason', () => {
  const task = run({ code: { ...coded('tree'), unguided: 'no function was located' } });

  expect(task.ending).toBe('succeeded');
  expect(unguidedLines(task.state.notes)).toEqual([
    'code used the tool loop, not guided mode: no function was located.',
  ]);
});
