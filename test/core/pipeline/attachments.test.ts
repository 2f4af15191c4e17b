import fc from 'fast-check';
import { attachmentsOf, findAddresses } from '../../../src/core/pipeline/attachments.ts';
import { uploadAt, uploadId } from '../../support/fixtures/images.ts';
import { errored, run, Simulation, triaged } from './simulation.ts';

const [A, B, C] = [1, 2, 3].map((n) => uploadAt('https://github.com', n));
const LOG = 'https://github.com/user-attachments/files/7/run.log';
const OTHER = 'https://pictures.example/a.png';
const untried = (address) => ({ address, description: null, unread: null });

test.each([
  [`![Image](${A})`, [A]],
  [`![](<${OTHER}> "A title")`, [OTHER]],
  [`<IMG width="80"\r\n  alt="x" SRC = '${OTHER}?a=1&amp;b=2' />`, [`${OTHER}?a=1&b=2`]],
  [`<img data-src="no" src="${A}">`, [A]],
  [`See ${A}. And **${B}**\r\n${A}`, [A, B]],
  [`![shot][One] ![two]\n\n[one]: ${OTHER}\n[two]: <${A}>`, [OTHER, A]],
  [`[![build](${OTHER})](https://ci.example/1)`, [OTHER]],
  [`|${A}|${B}|\n|-|-|`, [A, B]],
  [`[run.log](${LOG})`, [LOG]],
  [
    `https://git.example/storage/user/3/files/${uploadId(1)}`,
    [`https://git.example/storage/user/3/files/${uploadId(1)}`],
  ],
  ['https://user-images.githubusercontent.com/1/2-a.png', ['https://user-images.githubusercontent.com/1/2-a.png']],
  [`${OTHER} https://github.com/o/r/pull/1/files vec![1] ![]()`, []],
  [`\`<img src="a.png">\`\n\`\`\`html\r\n<img src="b.png">\r\n\`\`\`\r\n![](${A})`, [A]],
  [`\`\`\`\nnever closed\n![](${A})`, []],
  [`- a\n  ~~~\n  ![](${B})\n\n![a [b] c](${OTHER}?(1))\n\n    ![](${C})`, [`${OTHER}?(1)`]],
])('%j names %j', (text, addresses) => {
  expect(findAddresses([text])).toEqual(addresses);
});

test('only what the text holds is found, each once, and never without bound', () => {
  const piece = fc.constantFrom('![', '](', ')', ']', '[', '<img ', 'src=', '"', '>', '\n', '```', ' ', ']: ', A, 'x');
  const text = fc.array(piece, { maxLength: 40 }).map((pieces) => pieces.join(''));
  fc.assert(
    fc.property(text, (given) => {
      const found = findAddresses([given]);
      return found.every((address) => address && given.includes(address)) && new Set(found).size === found.length;
    }),
    { seed: 8, numRuns: 300 },
  );
  expect(findAddresses([Array.from({ length: 500 }, (_, i) => `![](${i})`).join('')])).toHaveLength(100);
  expect(findAddresses(['![', '<img ', '`', ' '].map((start) => start.repeat(20_000)))).toEqual([]);
  expect(findAddresses([`${'~'.repeat(200_000)}\``])).toEqual([]);
});

describe("a new task's attachments", () => {
  const described = { address: B, description: 'A dialog.', unread: null };
  const sources = {
    brief: { body: `${A} ${B}`, discussion: LOG, remarks: [{ text: C }] },
    guidance: [`![](${OTHER})`],
    images: [],
    seen: [described, { ...untried(A), unread: { cause: 'missing' } }],
  };

  test("have a writer's first, and keep what an earlier task described", () => {
    expect(attachmentsOf({ ...sources, kind: 'revise' })).toEqual([...[OTHER, C, A].map(untried), described]);
  });

  test('on a review are only those, so that it pays for no screenshot unasked', () => {
    expect(attachmentsOf({ ...sources, kind: 'review' })).toEqual([untried(OTHER), untried(C), described]);
  });
});

test('vision runs before triage, and only for an attachment that is not yet described', () => {
  expect(run({}, { attachments: [untried(A)] }).trail).toMatch(/^fetch vision triage recall/);
  expect(run().trail).not.toContain('vision');
  expect(run({}, { attachments: [{ ...untried(A), description: 'A dialog.' }] }).trail).not.toContain('vision');
});

test('a vision stage that breaks is skipped, and runs again when a person resumes the task', () => {
  const course = run(
    { vision: [errored(), errored()], triage: triaged({ question: 'Which?' }) },
    { attachments: [untried(A)] },
  );
  expect([course.trail, course.state.done.vision]).toEqual([
    'fetch vision vision triage',
    { skipped: 'The model is down.' },
  ]);
  expect(course.retry().run().trail).toMatch(/^fetch vision triage/);
});

test('guidance brings the stage back for a new image only', () => {
  const asking = () => new Simulation({ attachments: [untried(A)] }).run({ triage: triaged({ question: 'Which?' }) });
  expect(asking().retry(`As in ${A}`).run().trail).not.toContain('vision');
  const [, again] = asking().retry(`Here: ${B}`).run().given('vision');
  expect(again.attachments).toEqual([untried(B), { ...untried(A), description: 'A dialog.' }]);
});
