import fc from 'fast-check';
import { sectionsFor } from '../../../src/stages/shared/repository-rules.ts';

test('a kind gets the preamble and exactly the sections that name it or all', () => {
  const names = fc.subarray(['all', 'fix', 'docs', 'tests', 'fixtures'], { minLength: 1 });
  const property = fc.property(fc.array(names), fc.constantFrom('fix', 'docs', null), (sections, kind) => {
    const text = sections.map((names, i) => `## ${names.join(', ').toUpperCase()}\n### Rule ${i}`);
    const kept = sections.flatMap((names, i) => (names.includes('all') || names.includes(kind) ? `### Rule ${i}` : []));
    expect(sectionsFor(['Preamble', ...text].join('\n'), kind)).toBe(['Preamble', ...kept].join('\n'));
  });
  fc.assert(property, { seed: 1 });
});

test('a heading in a code block is text, however blocks nest', () => {
  const block = '````md\n```\n## docs\n~~~\n````';
  expect(sectionsFor(`## fix\n${block}\n## docs\nOther.`, 'fix')).toBe(block);
});

test('a code block that is left open in a list item ends with the item', () => {
  expect(sectionsFor('## docs\n- ```\n  ## fix\n  ```\n- a\n\n  ```\n## fix\nRule.', 'fix')).toBe('Rule.');
  expect(sectionsFor('## docs\n- a\n\n  ```\n## fix\nRule.', 'fix')).toBe('Rule.');
});
