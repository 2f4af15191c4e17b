import fc from 'fast-check';
import { z } from 'zod';
import { readReport } from '../../../src/features/external-coder/report.ts';

const schema = z.object({ status: z.enum(['done']), title: z.string().max(72), summary: z.string() });

test('the last report is read, however it is formatted and whatever follows it', () => {
  const marker = fc.constantFrom('REPORT: ', '**REPORT:**\r\n```json\n', '`REPORT`:\n', '\x1b[1mREPORT:\x1b[0m ');
  const property = fc.property(marker, fc.string(), fc.string(), (opening, summary, after) => {
    const output = `REPORT: {}\n${opening}${JSON.stringify({ title: 'T'.repeat(99), summary }, null, 1)}${after}`;
    const result = { status: 'done', title: `${'T'.repeat(71)}…`, summary: summary.trim() };
    expect(readReport([output], schema)).toEqual({ result });
  });
  fc.assert(property, { seed: 1 });
});

test('a broken report is a problem, and the word alone is not a report', () => {
  expect(readReport(['REPORT: {"title": '], schema)).toEqual({ problem: expect.stringContaining('not valid JSON') });
  expect(readReport(['REPORT: {"title": "T"}'], schema)).toEqual({ problem: expect.stringContaining('summary') });
  expect(readReport(['End with `REPORT:` and an object.'], schema)).toBeNull();
});

test("the model's own words are read when the agent's output has no readable report", () => {
  const said = `REPORT: ${JSON.stringify({ title: 'Said', summary: 'Two words' })}`;
  const titleWith = (output) => readReport([output, said], schema).result.title;

  expect([said.replace('Two ', 'Two\n'), JSON.stringify({ result: said }), ''].map(titleWith)).toEqual(
    Array(3).fill('Said'),
  );
  expect(titleWith(said.replace('Said', 'Printed'))).toBe('Printed');
});
