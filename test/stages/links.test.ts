import fc from 'fast-check';
import { zipSync } from 'fflate';
import { linksOf, requeueLinks } from '../../src/core/pipeline/links.ts';
import { findReferences } from '../../src/core/pipeline/references.ts';
import { MAX_KEPT_LENGTH, ZIP_LIMITS } from '../../src/core/task/link.ts';
import { passed } from '../../src/core/task/outcome.ts';
import { parseReference } from '../../src/core/task/reference.ts';
import { logExcerpt } from '../../src/lib/log-excerpt.ts';
import { partsOf } from '../../src/stages/links/files.ts';
import { linkedTexts } from '../../src/stages/links/section.ts';
import { links } from '../../src/stages/links/stage.ts';

const REPO = 'https://github.com/acme/calc';
const LOG = 'https://github.com/user-attachments/files/7/run.log';
const TRACE =
  'TypeError: total is not a function\n    at mean (/srv/app/src/mean.js:4:10)\n    at main (/srv/app/cli.js:9:3)';
const noise = (count, line = (i) => `INFO served request ${i}`) =>
  Array.from({ length: count }, (_, i) => line(i)).join('\n');
const read = (content, name = 'run.log') => partsOf(name, Buffer.from(content), ['the-operators-key']);
const zip = (files) =>
  zipSync(Object.fromEntries(Object.entries(files).map(([name, text]) => [name, Buffer.from(text)])));
const outcomes = (parts) => parts.map(({ name, text, unread }) => [name, text ?? unread.cause]);
const untried = (address, type = 'reference') => ({ type, address, parts: null, fromOutsider: false });
const withText = (address, text) => ({ ...untried(address), parts: [{ name: address, text, isLog: true }] });

describe('references', () => {
  test.each([
    ['Since 1a2b3c4, as #12 (gh-13) and acme/calc#14.', ['#12', 'gh-13', 'acme/calc#14', '1a2b3c4']],
    [
      `**#1**, ${REPO}/pull/2/files. <a href="${REPO}/issues/3">it</a>`,
      ['#1', `${REPO}/pull/2/files`, `${REPO}/issues/3`],
    ],
    [`[#1](https://docs.example/1) [here][a]\r\n\r\n[a]: ${REPO}/commit/1a2b3c4`, [`${REPO}/commit/1a2b3c4`]],
    ['Broken by `1a2b3c4`, not `#1` or `git show 5d6e7f8`.', ['1a2b3c4']],
    ['```\n#1 1a2b3c4\n```\n\n    #2', []],
    [`<!-- #1 ${REPO}/issues/2 -->\n\nText <!-- ${REPO}/issues/3 -->\n\n[unused]: ${REPO}/issues/4`, []],
    ['#0 /srv/a.php(3): f()\n#1 [internal function]: g()\n#2 {main}', []],
    ['#1  0x00005555 in main ()\n#5 0.345 npm ERR!\nArgument #1 ($a) in thread #2', []],
    ['#3 has the same cause (see below)', ['#3']],
    ['defaced 20240101 #007 #12ab a#1 app.1a2b3c4.js 123e4567-e89b-12d3-a456-426614174000', []],
    [`${REPO}/releases ${REPO}/blob/main ${REPO}/blob/main/..%2F..%2Fother`, []],
  ])('%j has %j', (text, found) => {
    expect(findReferences([text])).toEqual(found);
  });

  test.each([
    ['Acme/Calc#7', { type: 'issue', number: 7, comment: null }],
    [`${REPO}/issues/7#issuecomment-90`, { type: 'issue', number: 7, comment: 90 }],
    [`${REPO}/pull/7/commits/1A2B3C4`, { type: 'commit', sha: '1a2b3c4' }],
    [
      `${REPO}/blob/v1/a%20b.md?plain=1#L9C2-L4C1`,
      { type: 'file', segments: ['v1', 'a b.md'], lines: { from: 4, to: 9 } },
    ],
  ])('%s is %j', (address, target) => {
    expect(parseReference(address)).toMatchObject({ repository: 'acme/calc', target });
  });

  test('only what a reader sees is found, each once', () => {
    const pieces = [
      '#',
      '1',
      'GH-',
      'a/b',
      '1a2b3c4',
      ' ',
      '\n',
      '[',
      '](',
      ')',
      '%',
      `${REPO}/`,
      'issues/',
      'blob/',
      '/',
    ];
    const texts = fc.array(fc.constantFrom(...pieces), { maxLength: 20 }).map((each) => each.join(''));
    fc.assert(
      fc.property(texts, (text) => {
        const found = findReferences([text, text]);
        expect(found).toEqual([...new Set(found)].filter((address) => text.includes(address)));
        expect(findReferences([`<!--\n${text}\n-->\n\n~~~\n${text}\n~~~\n\nSee #9.`])).toEqual(['#9']);
      }),
      { seed: 21, numRuns: 40 },
    );
  });
});

describe('an attached file', () => {
  test('reads the same in UTF-16, with a BOM, CRLF or colours', () => {
    const windows = `\uFEFF${TRACE.replaceAll('\n', '\r\n')}\r\n`;
    const forms = [windows, Buffer.from(windows, 'utf16le'), `\u001b[31m${TRACE}\u001b[0m\u{E0041}\u{E0042}`];
    expect(forms.map((form) => read(form)[0].text)).toEqual(Array(3).fill(TRACE));
    expect(read('id\u200B=1')[0].text).toBe('id<U+200B>=1');
  });

  test('loses its secrets, and keeps words that only look like their names', () => {
    const log = `ghp_${'a1'.repeat(18)} the-operators-key DB_PASSWORD=hunter22 {"apiKey": "open-sesame"} Unexpected token: return`;
    expect(read(log)[0].text).toBe(
      '[redacted] [redacted] DB_PASSWORD=[redacted] {"apiKey": "[redacted]"} Unexpected token: return',
    );
  });

  test('that is a long log keeps its start, its trace among repeated errors, and its end', () => {
    const retries = noise(300, (i) => `ERROR retry ${i} failed`);
    const [{ text }] = read(['calc 1.2', retries, noise(500), TRACE, noise(500), retries, 'exit 1'].join('\n'));
    expect(text.length).toBeLessThanOrEqual(MAX_KEPT_LENGTH);
    expect([text.slice(0, 8), text.slice(-6)]).toEqual(['calc 1.2', 'exit 1']);
    expect(logExcerpt(text, 600)).toContain(TRACE);
  });

  test('is named if it is not text', () => {
    const files = ['a\0b', '%PDF-1.7', zip({ '[Content_Types].xml': '<a/>' }), ' \n', zip({ a: 'b' }).subarray(0, 40)];
    expect(files.map((file) => read(file)[0].unread.cause)).toEqual([
      'not-text',
      'not-text',
      'not-text',
      'empty',
      'bad-zip',
    ]);
  });

  test('that is a zip gives its failing log first, and names what it does not read', () => {
    const files = { 'a.txt': 'A', '__MACOSX/._a': '\0', 'b.bin': '\0', 'in.txt': zip({ c: 'C' }), '../run.log': TRACE };
    expect(outcomes(read(zip(files), 'z'))).toEqual([
      ['z/../run.log', TRACE],
      ['z/a.txt', 'A'],
      ['z/b.bin', 'not-text'],
      ['z/in.txt', 'nested'],
    ]);
  });

  test('that is a zip is read within the limits, whatever size it declares', () => {
    const counts = fc.constantFrom(1, 11, ZIP_LIMITS.entries, ZIP_LIMITS.entries + 1);
    const sizes = fc.constantFrom(1, 3, ZIP_LIMITS.unpackedBytes + 1);
    // Text that packs badly, since an entry cannot declare more than its packed size could hold.
    const first = fc.sample(fc.integer({ min: 0 }), { seed: 1, numRuns: 1500 }).join('');
    fc.assert(
      fc.property(counts, sizes, (count, declared) => {
        const files = Array.from({ length: count }, (_, i) => [
          `f${i}`,
          [i ? Buffer.from('a') : Buffer.from(first), { level: i ? 0 : 1 }],
        ]);
        const bytes = Buffer.from(zipSync(Object.fromEntries(files)));
        bytes.writeUInt32LE(declared, bytes.indexOf('PK\x01\x02') + 24);
        const parts = read(bytes, 'z');
        if (count > ZIP_LIMITS.entries || declared > ZIP_LIMITS.unpackedBytes)
          return void expect(outcomes(parts)).toEqual([['z', 'large-zip']]);
        expect([parts.length, parts[0].text.length]).toEqual([count, declared]);
        expect(parts.filter(({ text }) => text)).toHaveLength(Math.min(count, ZIP_LIMITS.shownEntries));
      }),
      { seed: 21, numRuns: 16 },
    );
  });
});

describe('a task', () => {
  const brief = { title: 'As #1', body: `[run.log](${LOG}) #2`, discussion: '', remarks: [] };
  const sources = { brief, guidance: ['See #3'], files: [], seen: [withText('#1', 'Earlier.')] };

  test("reads the requester's links first, and as a follow-up keeps what was read", () => {
    expect(linksOf({ ...sources, kind: null })).toEqual([
      untried('#3'),
      untried(LOG, 'file'),
      untried('#1'),
      untried('#2'),
    ]);
    expect(linksOf({ ...sources, kind: 'revise' })).toEqual([untried('#3'), withText('#1', 'Earlier.')]);
  });

  test('that is resumed reads only what is new or was not read', () => {
    const failed = { ...untried('#2'), parts: [{ name: '#2', unread: { cause: 'edited' } }] };
    const state = { links: [withText('#1', 'Read.'), failed], done: { links: { skipped: null } } };
    expect(requeueLinks(state, ['#1 #3'])).toEqual({ links: [state.links[0], untried('#3'), untried('#2')], done: {} });
  });

  const run = (given, host, pauses = 0) => links.run({ state: { links: given, pins: {}, pauses }, host, secrets: [] });

  test('fetches only so many references, not counting those of other repositories', async () => {
    const numbers = [...'123456789'].map((number) => `#${number}`);
    const referenced = async ({ repository, target }) =>
      passed(repository ? { unread: { cause: 'other-repository' } } : { name: `${target.number}`, text: 'read' });
    const { output } = await run(
      ['a/b#1', ...numbers, '1a2b3c4'].map((each) => untried(each)),
      { referenced },
    );
    const results = outcomes(output.flatMap(({ parts }) => parts)).map(([, result]) => result);
    expect(results).toEqual(['other-repository', ...Array(8).fill('read'), 'too-many-links']);
  });

  test('waits twice for a download that fails, and then names the file', async () => {
    const attempt = (pauses) =>
      run([untried(LOG, 'file')], { attachment: async () => passed({ unread: { cause: 'unreachable' } }) }, pauses);
    expect(await attempt(1)).toMatchObject({ status: 'errored', retry: { at: expect.any(String) } });
    expect(outcomes((await attempt(2)).output[0].parts)).toEqual([[LOG, 'unreachable']]);
  });

  test('shows a log in full until the failure is reproduced, and a patch until there is a change', () => {
    const given = [withText(LOG, noise(200)), withText('fix.patch', `@@ -1 +1 @@\n${noise(100)}`)];
    const triage = { links: given, kind: null, candidate: null, done: {}, unproven: null, guidance: [] };
    const coder = { ...triage, kind: 'fix', done: { reproduce: {} } };
    const inFull = (state) => given.map(({ parts }) => linkedTexts(state).text.includes(parts[0].text));
    expect([triage, { ...triage, kind: 'fix' }, coder, { ...coder, candidate: {} }].map(inFull)).toEqual([
      [false, false],
      [true, true],
      [false, true],
      [false, false],
    ]);
  });
});
