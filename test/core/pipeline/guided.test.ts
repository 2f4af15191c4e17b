import { run, unlike } from './course.ts';

test('a code stage with no winner costs an attempt, and nothing is verified', () => {
  const task = run({ code: unlike(3) });

  expect(task.ending).toBe('failed: attempts');
  expect(task.given('code').map(({ attempts }) => attempts.length)).toEqual([0, 1, 2]);
  expect(task.given('verify')).toEqual([]);
});
