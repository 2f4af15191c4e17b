import { ProgressBar } from '../../../src/hosts/terminal/progress-bar.ts';

function written(traits) {
  const pieces = [];
  const bar = new ProgressBar({ ...traits, write: (text) => pieces.push(text) }, 4);
  bar.begin(2, 'a \x1b[31mcase');
  bar.note('reproduce, and more than fits');
  bar.say('solved\nat last');
  bar.clear();
  return pieces.join('');
}

test('a terminal has one line redrawn, which never wraps', () => {
  expect(written({ isTTY: true, columns: 46 }).split('\r\x1b[K')).toEqual([
    '',
    '██████████░░░░░░░░░░ [3/4] a case',
    '██████████░░░░░░░░░░ [3/4] a case ·…',
    'solved at last\n',
    '',
  ]);
});

test('a log gets plain lines', () => {
  expect(written({})).toBe('[3/4] a case\nsolved at last\n');
});
