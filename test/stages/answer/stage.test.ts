import fc from 'fast-check';
import { citations } from '../../../src/stages/answer/stage.ts';
import { submit } from '../../support/model/steps.ts';
import { useBench } from '../bench.ts';

const begin = useBench();
const answering = (answer) => submit({ answer });

test('a citation is found in any formatting', () => {
  const path = fc.stringMatching(/^([a-z_-]{1,8}\/){0,3}(\[id\]|[a-z]{1,8})\.[a-z]{1,4}$/);
  const dress = fc.constantFrom('§', '`§`', '(§).', '**§**', './§-99', '§:3,', '[§](https://example.com)');
  const property = fc.property(path, fc.integer({ min: 1, max: 99_999 }), dress, (path, line, around) => {
    expect(citations(`See ${around.replace('§', `${path}:${line}`)} here`)).toEqual([{ path, line }]);
  });
  fc.assert(property, { seed: 1 });
});

test('times, ratios and ports are not citations', () => {
  expect(citations('At 10:30, 1.5:1, http://example.com:8080/a.js or 127.0.0.1:3000')).toEqual([]);
});

test('an answer is sent back until it cites lines that exist', async () => {
  const task = await begin({ kind: 'question', files: { 'app/(shop)/my page.js': 'a\n', 'app/(a)/b.js': 'a\n' } });
  const [bare, wrong] = [answering('In the loop.'), answering('See src/sum.js:9 and sum.js:1.')];
  const right = 'See src/sum.js:8, `app/(shop)/my page.js:1` and app/(a)/b.js:1.';
  task.model.on('answer', bare, wrong, answering(right));

  expect((await task.run('answer')).output).toBe(right);
  expect(task.model.resultOf(bare)).toContain('Cite the code');
  expect(task.model.resultOf(wrong)).toContain('do not exist: src/sum.js:9, sum.js:1.');
});

test('an answer that keeps its false citations is not posted', async () => {
  const task = await begin({ kind: 'question' });
  task.model.on(
    'answer',
    [1, 2, 3].map((line) => answering(`See made-up.js:${line}.`)),
  );

  expect(await task.run('answer')).toEqual({ status: 'errored', reason: expect.stringContaining('made-up.js:3') });
});
