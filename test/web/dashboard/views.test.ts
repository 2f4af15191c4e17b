import fc from 'fast-check';
import { searchTerms } from '../../../src/store/task-search.ts';
import { dollarsAxis, lineChart, minutesAxis } from '../../../src/web/dashboard/components/chart.ts';
import { diff } from '../../../src/web/dashboard/components/diff.ts';
import { prose } from '../../../src/web/dashboard/components/elements.ts';
import { measurementView } from '../../../src/web/dashboard/task/result.ts';
import { isRun, timelineOf } from '../../../src/web/dashboard/task/timeline.ts';
import { ENTRIES_PER_PAGE, paginate } from '../../../src/web/dashboard/task/transcript.ts';
import { html } from '../../../src/web/html.ts';
import { MEASUREMENT } from '../../core/pipeline/simulation.ts';
import { unescapeHtml } from '../entities.ts';

const RUNS = { seed: 9, numRuns: 100 };

test('markup nests, and what is absent leaves nothing', () => {
  const items = ['<', 0].map((item) => html`<li>${item}</li>`);
  expect(String(html`<ul>${items}${false}${null}</ul>`)).toBe('<ul><li>&lt;</li><li>0</li></ul>');
});

test('any text stays text', () => {
  fc.assert(
    fc.property(fc.string(), (text) => {
      const markup = String(html`${text}`);
      expect(markup).not.toMatch(/[<>"']/);
      expect(unescapeHtml(markup)).toBe(text);
    }),
    { seed: 1 },
  );
});

test('a diff numbers its lines, and mistakes no line of code for a header', () => {
  const patch =
    'diff --git a/a.sql b/a.sql\n--- a/a.sql\n+++ b/a.sql\n@@ -7,2 +9,2 @@\n same\r\n--- a/old\n+++ b/new\n';
  const markup = String(diff(patch));
  expect(markup).toContain('<code>a.sql</code>');
  expect([...markup.matchAll(/class="(\w+)" data-line="(\d+)"/g)].map((found) => found.slice(1).join(' '))).toEqual([
    'same 9',
    'removed 8',
    'added 10',
  ]);
});

test('a diff shows invisible characters', () => {
  expect(String(diff('@@ -1 +1 @@\n-a\n+a\u200b\r\n'))).toContain('a&lt;U+200B&gt;&lt;U+000D&gt;');
});

test('a diff shows that a new file is a link', () => {
  expect(String(diff('diff --git a/a b/a\nnew file mode 120000\n@@ -0,0 +1 @@\n+b\n'))).toContain('mode 120000');
});

test.each([
  ['a binary file', 'diff --git a/a b/a\nindex 1..2 100644\nBinary files a/a and b/a differ\n', 'Binary files'],
  ['a rename', 'diff --git a/a b/b\nrename from a\nrename to b\n', 'rename from a'],
  [
    'a deleted file',
    'diff --git a/a b/a\ndeleted file mode 100644\n--- a/a\n+++ /dev/null\n@@ -1 +0,0 @@\n-x\n',
    '<code>a</code>',
  ],
  ['the lines after a cut', 'diff --git a/a b/a\n@@ -1 +1 @@\n-a\n[cut]\n+first\n+last\n', 'last'],
])('a diff shows %s', (_, patch, expected) => {
  expect(String(diff(patch))).toContain(expected);
});

test('no text makes a tag of its own in a diff or in prose', () => {
  const piece = fc.constantFrom('<b>', '`', '\n', '+', '@@ -1 +1 @@', 'diff --git ', '+++ b/', '"><b x="', '\0');
  const isInert = (pieces) => [diff, prose].every((show) => !String(show(pieces.join(''))).includes('<b'));
  fc.assert(fc.property(fc.array(piece), isInert), RUNS);
});

test('pages hold every entry once, and a new entry changes no page but the last', () => {
  const property = fc.property(fc.array(fc.oneof(fc.nat(99), fc.nat(900_000)), { size: 'large' }), (all) => {
    const sizes = all.map((bytes, id) => ({ id, bytes: bytes + 1 }));
    const [pages, earlier] = [paginate(sizes), paginate(sizes.slice(0, -1)).slice(0, -1)];
    expect(pages.flat()).toEqual(sizes.map(({ id }) => id));
    expect(pages.every(({ length }) => length > 0 && length <= ENTRIES_PER_PAGE)).toBe(true);
    expect(pages.slice(0, earlier.length)).toEqual(earlier);
  });
  fc.assert(property, RUNS);
});

test('a search reads any way to name an issue, and loses no character of any other text', () => {
  const name = fc.stringMatching(/^[\w.-]{1,9}\/[\w.-]{1,9}$/);
  const references = fc.property(name, fc.nat(999_999_999), (repository, number) => {
    const urls = [
      `https://git.example:8443/${repository}/pull/${number}?w=1`,
      `github.com/${repository}/issues/${number}`,
    ];
    for (const text of [`${repository}#${number}`, ...urls])
      expect(searchTerms(text)).toMatchObject([{ type: 'reference', repository, number }]);
  });
  const others = fc.property(fc.string({ unit: fc.constantFrom(...'#19a/ ') }), (text) => {
    const words = searchTerms(text).map(({ word, number }) => word ?? `#${number}`);
    expect(words.join('')).toBe(text.replaceAll(' ', ''));
  });
  for (const property of [references, others]) fc.assert(property, RUNS);
});

test('a chart keeps every point inside its frame, and its axis counts in whole units', () => {
  const value = fc.option(fc.oneof(fc.constant(0), fc.double({ min: 1e-6, max: 1e9, noNaN: true })));
  const property = fc.property(
    fc.array(value, { minLength: 1 }),
    fc.constantFrom(minutesAxis, dollarsAxis),
    (values, axis) => {
      const points = values.map((each) => ({ label: '', value: each }));
      const markup = String(lineChart({ name: '', points, axis, format: String }));
      const ticks = [...markup.matchAll(/text-anchor="end">(.*?)</g)].map(([, tick]) => tick);
      expect(new Set(ticks).size).toBe(5);
      for (const tick of ticks) expect(tick).toMatch(/^(\d+ (s|min|h|d)|\$[\d,]+(\.\d\d)?)$/);
      const heights = [...markup.matchAll(/cy="(.*?)%"/g)].map(([, height]) => Number(height));
      expect(heights.filter((height) => height >= 0 && height <= 100)).toHaveLength(
        values.filter((each) => each !== null).length,
      );
    },
  );
  fc.assert(property, RUNS);
});

describe('a timeline', () => {
  const at = (seconds) => new Date(seconds * 1000);
  const began = (stage, seconds) => ({ id: seconds, stage, at: at(seconds) });
  const ended = (stage, seconds) => ({
    id: seconds,
    at: at(seconds),
    data: { type: 'outcome', stage, outcome: { status: 'skipped', reason: '' } },
  });
  const describeItems = (outline) =>
    timelineOf({ calls: [], ...outline }, { status: 'cancelled' }).map((item) =>
      isRun(item) ? `${item.key} ${item.status} ${item.beginning?.id} ${item.calls.length}` : item.type,
    );

  test('keeps a run that a crash interrupted, with what it spent', () => {
    const events = [ended('code', 30), { id: 40, at: at(40), data: { type: 'cancel' } }];
    const calls = [11, 21, 22].map((seconds) => ({ stage: 'code', at: at(seconds), usd: 1, tokens: 1 }));
    expect(describeItems({ beginnings: [began('code', 10), began('code', 20)], events, calls })).toEqual([
      'code-1 interrupted 10 1',
      'code-2 skipped 20 2',
      'cancel',
    ]);
  });

  test("is not confused by a worker whose clock is ahead of the database's", () => {
    const outline = {
      beginnings: [began('guard', 15), began('guard', 25)],
      events: [ended('guard', 11), ended('guard', 21)],
    };
    expect(describeItems(outline)).toEqual(['guard-1 skipped 15 0', 'guard-2 skipped 25 0']);
  });
});

test('a measurement has a red side, and a green one once it is proven', () => {
  const red = { ...MEASUREMENT, command: 'lint <all>', red: { exitCode: 2, output: '<b>var</b>' } };
  const [before, after] = [red, { ...red, green: { runs: 2 } }].map((each) => String(measurementView(each, 'f00d')));

  expect(before).toMatch(/Red on.*<code>lint &lt;all&gt;<\/code> exits with 2.*&lt;b&gt;var/s);
  expect(before).not.toContain('Green');
  expect(after).toMatch(/Red on.*Green on <code>f00d.*It exits with 0.*are frozen/s);
});
