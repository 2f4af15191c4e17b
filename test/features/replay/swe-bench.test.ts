import { readFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { chooseInstances, issueOf, parseInstances } from '../../../src/features/replay/swe-bench/instances.ts';
import { describeScore } from '../../../src/features/replay/swe-bench/messages.ts';
import { patchFor } from '../../../src/features/replay/swe-bench/patch.ts';
import { parsePredictions } from '../../../src/features/replay/swe-bench/predictions.ts';
import { runInstances } from '../../../src/features/replay/swe-bench/run.ts';
import { parseReport, score } from '../../../src/features/replay/swe-bench/score.ts';
import { Mirror } from '../../../src/workspace/mirror.ts';
import { Repository, scratchFolder } from '../../workspace/repository.ts';

const ROW = { instance_id: 'a__b-1', repo: 'a/b', base_commit: 'c'.repeat(40), problem_statement: 'Wrong' };
const linesOf = (rows, ending = '\n') => rows.map((row) => JSON.stringify(row) + ending).join('');
const predictionOf = (instance_id, proof, status = 'finished') => ({
  ...{ instance_id, model_name_or_path: 'small', model_patch: proof ? 'diff' : '', status, proof },
  ...{ reason: null, left_out: [], spend: { usd: 1, tokens: 10, minutes: 1 }, conditions: '' },
});

test('an array and lines give the same tasks, without the answers', () => {
  const statement = fc.string({ unit: 'binary' }).map((text) => `<${text}>`);
  fc.assert(
    fc.property(fc.array(statement, { minLength: 1, maxLength: 3 }), (texts) => {
      const tasks = texts.map((problem_statement, index) => ({ ...ROW, instance_id: `t${index}`, problem_statement }));
      const rows = tasks.map((task) => ({ ...task, patch: 'fix', hints_text: 'hint', FAIL_TO_PASS: '["t"]' }));
      for (const text of [JSON.stringify(rows, null, 2), linesOf(rows), linesOf(rows, ' \r\n\r\n')]) {
        expect(parseInstances(text, 'tasks')).toEqual(tasks);
      }
    }),
    { seed: 1, numRuns: 30 },
  );
});

test.each([
  [linesOf([ROW, { ...ROW, instance_id: '../up' }]), 'tasks, line 2: instance_id: Expected up to 200'],
  [linesOf([{ ...ROW, repo: 'a/..' }]), 'repo: Expected OWNER/NAME'],
  [linesOf([{ ...ROW, repo: 'example.com/a/b' }]), 'repo: Expected OWNER/NAME'],
  [linesOf([{ ...ROW, base_commit: 'main' }]), 'base_commit: Expected'],
  [JSON.stringify([ROW, { ...ROW, problem_statement: null }]), "row 2: problem_statement: Expected the issue's text"],
  [linesOf([ROW, ROW]), 'line 2: An earlier row has the same instance_id'],
  [`${linesOf([ROW])}{"repo`, 'line 2: This is not valid JSON'],
  ['x\n'.repeat(7), 'And 2 more'],
  ['\n', 'holds no task'],
])('bad tasks are refused: %#', (text, words) => {
  expect(() => parseInstances(text, 'tasks')).toThrow(words);
});

test('an unknown id is refused, and a file of tasks is not taken for predictions', () => {
  expect(() => chooseInstances([ROW], ['a__b-2'])).toThrow('No task has the id "a__b-2"');
  expect(() => parsePredictions(linesOf([ROW]), 'tasks')).toThrow('a file that `redgreen replay` wrote');
});

test('a statement keeps what looks like HTML, and a long one is cut', () => {
  expect(issueOf({ problem_statement: 'Wrong\r\nIt gives <Model: 1>' })).toMatchObject({
    title: 'Wrong',
    body: 'It gives <Model: 1>',
  });
  expect(issueOf({ problem_statement: 'word '.repeat(30_000) }).body.length).toBeLessThanOrEqual(100_000);
});

test('a patch lacks only the files that the hidden tests add, and keeps any encoding', async () => {
  const repository = new Repository();
  const mirror = new Mirror(repository.url);
  const kept = { code: Buffer.from('caf\xe9\n', 'latin1'), 'old test': 'ours\n', 'own test': 'ours\n' };
  const base = repository.commit({ code: 'cafe\n', 'old test': 'old\n' });
  const hidden = repository.commit({ code: 'cafe\n', 'old test': 'hidden\n', 'new tést': 'hidden\n' });
  const [change, expected] = [repository.commit({ ...kept, 'new tést': 'ours\n' }), repository.commit(kept)];
  const instance = { base_commit: base, test_patch: `${repository.git(['diff', base, hidden])}\n` };

  const { model_patch, left_out } = await patchFor(mirror, instance, change);

  expect(left_out).toEqual(['new tést']);
  expect(await mirror.trees.apply(base, Buffer.from(model_patch))).toBe(await mirror.trees.of(expected));
});

test('an outage stops the run, and its tasks are tried again last, with their spend kept', async () => {
  const instances = ['a', 'b', 'c', 'd'].map((instance_id) => ({ instance_id }));
  const file = join(scratchFolder(), 'out.jsonl');
  const run = { instances, file, predictions: new Map(), cap: { usd: null, tokens: null } };
  const tried = [];
  const predictor = {
    predict: async ({ instance_id }) =>
      predictionOf(instance_id, null, tried.push(instance_id) > 3 ? 'finished' : 'errored'),
    pendingSpend: async () => ({ usd: 0, tokens: 0 }),
    discard: async () => {},
  };
  const deps = { predictor, bar: { begin() {}, print() {} }, signal: new AbortController().signal };

  expect(await runInstances(run, deps)).toMatchObject({ end: 'errored' });
  expect(await runInstances(run, deps)).toMatchObject({ end: 'finished' });

  expect(tried.join('')).toBe('abcdabc');
  expect(parsePredictions(readFileSync(file, 'utf8'), file).map(({ spend }) => spend.usd)).toEqual([2, 2, 2, 1]);
});

test("the harness's report shows how often a proof was right", () => {
  const proven = Array.from({ length: 10 }, (_, index) => `p${index}`);
  const predictions = [
    ...[...proven, 'unscored'].map((id) => predictionOf(id, 'proven')),
    ...[predictionOf('u', 'unproven'), predictionOf('none', null), predictionOf('outage', null, 'errored')],
  ];
  const report = { resolved_ids: proven.slice(2), unresolved_ids: ['p0', 'u'], error_ids: ['p1'] };

  expect(describeScore(score(predictions, parseReport(JSON.stringify(report), 'report')))).toBe(
    `Proof        Resolved  Unresolved  Share  95% interval
proven       8         2           80.0%  49.0% to 94.3%
unproven     0         1           0.0%   0.0% to 79.3%
undelivered  0         0
no patch     0         1           0.0%   0.0% to 79.3%
all          8         4           66.7%  39.1% to 86.2%

Counted as unresolved: 1 task that the harness could not test.

Not counted: 2 tasks that did not finish, or that the report lacks.

Total spent: 140 tokens, $14.00.`,
  );
  expect(() => score(predictions, { ...report, resolved_ids: ['none'] })).toThrow('none, which has no patch');
  expect(() => parseReport('{"p0":{"resolved":true}}', 'report.json')).toThrow('MODEL.RUN_ID.json');
});
