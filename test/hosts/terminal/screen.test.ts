import { PassThrough } from 'node:stream';
import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import { ProgressBar, Screen, toPlainText } from '../../../src/hosts/terminal/screen.ts';
import { code, fenced, phrase } from '../../../src/messages/safe-markdown.ts';
import { Simulation } from '../../core/pipeline/simulation.ts';

function linesShown(use) {
  const lines = [];
  use(new Screen(Object.assign(new PassThrough(), { write: (line) => lines.push(line) })));
  // Colour may be forced on any stream, as it is in jest's workers.
  return lines.map((line) => line.replaceAll('\x1b[', '§').replaceAll(/§\d+m/g, ''));
}

test('markup comes off, and code stays as it is', () => {
  const markdown = `**Failed.** ${phrase('a_b <T> & *c*')}\n\n${fenced('**a** \\_ ``` &lt;', 100)}`;
  expect(toPlainText(fenced('a\u202e', 100))).toBe('a<U+202E>');
  expect(toPlainText(markdown)).toBe('Failed. a_b <T> & *c*\n\n    **a** \\_ ``` &lt;');
});

test.each([String.raw`jest 'src/**/*.ts' -t 'sums \(twice\)'`, 'echo `date` "<sub>&lt;"'])(
  '%s can be copied',
  (line) => {
    expect(toPlainText(`${phrase('A ` and &lt;')} **Run:** ${code(line)}`)).toBe(`A \` and &lt; Run: ${code(line)}`);
  },
);

test("a model's words can neither steer the terminal nor start a line", () => {
  const command = fc.string({ unit: fc.constantFrom('a', '\x1b[2J', '\x1b]0;', '\x07', '\r', '\n', '\x9b', '\u202e') });
  const property = fc.property(command, (command) => {
    const lines = linesShown((screen) => screen.showStep('code', { tool: 'bash', args: { command } }));
    expect(lines).toEqual([expect.stringMatching(/^ {4}code: bash[ -~⏎…]*\n$/)]);
  });
  fc.assert(property, { seed: 1 });
});

test('a stage, a skip and a warning are each printed once', () => {
  const progress = (used, ...running) => ({
    task: { state: { ...new Simulation().state, status: 'running' } },
    steps: [{ stage: 'plan', note: 'It broke.' }, ...running.map((stage) => ({ stage, status: 'running' }))],
    notices: [],
    warnings: [{ scope: 'task', unit: 'usd', used, limit: 5 }],
  });
  const lines = linesShown((screen) => {
    for (const each of [progress(4, 'reviewer', 'tester'), progress(4.5, 'tester')]) screen.show(each);
  });

  expect(lines).toEqual([
    '– plan skipped: It broke.\n',
    "! Nearly spent: $4.00 of $5.00 in the task's budget\n",
    '→ reviewer, tester\n',
  ]);
});

function barOutput(traits) {
  const pieces = [];
  const bar = new ProgressBar({ ...traits, write: (text) => pieces.push(text) }, 4);
  bar.begin(2, 'a \x1b[31mcase');
  bar.note('reproduce');
  bar.print('solved\nat last');
  bar.clear();
  return pieces;
}

test('in a terminal, each drawing of the bar is erased before anything else is written', () => {
  const pieces = barOutput({ isTTY: true, columns: 80 });

  expect(pieces.map((piece) => [piece.includes('\x1b[2K'), stripVTControlCharacters(piece)])).toEqual([
    [false, '██████████░░░░░░░░░░ [3/4] a case\n'],
    [true, '██████████░░░░░░░░░░ [3/4] a case · reproduce\n'],
    [true, ''],
    [false, 'solved at last\n'],
  ]);
});

test('in a log, the progress bar prints plain lines', () => {
  expect(barOutput({}).join('')).toBe('[3/4] a case\nsolved at last\n');
});
