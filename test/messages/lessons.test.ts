import fc from 'fast-check';
import { lessonSchema } from '../../src/features/learning/lesson.ts';
import { COMMENT, describeTeaching, lessonsComment } from '../../src/features/learning/lesson-messages.ts';
import { findCommand } from '../../src/hosts/github/webhooks/command-line.ts';

const stored = (text, id, type = 'rule') => ({ id, ...lessonSchema.parse({ text, source: { type } }) });

test('whatever a rule says, its confirmation and its listing mention nobody and command nothing', () => {
  const text = fc.array(fc.constantFrom('@ada', '\n', '/agent stop', '<img src=x>', ' ', 'word', '\0'));
  fc.assert(
    fc.property(text, (parts) => {
      const rule = stored(parts.join(''), 1);
      for (const reply of [describeTeaching({ ...rule, type: 'saved' }, COMMENT), lessonsComment([rule])]) {
        expect(reply).not.toMatch(/@ada|<img/);
        expect(findCommand(reply)).toBeNull();
      }
    }),
    { seed: 7, numRuns: 100 },
  );
});

test('thousands of long lessons fit in one comment, which says how many are left out', () => {
  const all = Array.from({ length: 3000 }, (_, i) => stored('表'.repeat(500), i + 1, i < 100 ? 'rule' : 'review'));
  const comment = lessonsComment(all);
  expect(Buffer.byteLength(comment)).toBeLessThan(45_000);
  expect(comment).toMatch(/And 2,9\d\d more/);
});

test('an oversized rule is refused with the limit', () => {
  expect(describeTeaching({ type: 'too-long', length: 1200 }, COMMENT)).toContain(
    '1,200 characters, and the limit is 500',
  );
});
