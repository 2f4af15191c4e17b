import fc from 'fast-check';
import { junitReport, MAX_JUNIT_CHARS, readJunit } from '../../src/languages/junit.ts';

const REPORT = `\uFEFF<?xml version="1.0"?>\r
<testsuites name="all">\r
  <testcase name="alone" classname="test"/>
  <testsuite name="Sum" file="sum.rb">
    <testcase classname="Sum" name="1 &lt; 2"><system-out>fine</system-out></testcase>
    <testcase classname="Sum" name="fails"><failure type="Mismatch" message="a&#10;b"><![CDATA[at &amp; <here>]]></failure></testcase>
    <testsuite name="inner"><testcase name="007" file="b.rb"><error message="boom">boom at 3</error></testcase></testsuite>
    <testcase name="later"><skipped/></testcase>
    <testcase name="disabled" status="notrun"/>
  </testsuite>
</testsuites>
<!-- done -->
`;

test('reads every case in order, with its groups, file and outcome', () => {
  expect(
    junitReport(readJunit(REPORT) ?? []).tests.map((it) => ({ ...it, titles: it.titles.filter(Boolean) })),
  ).toEqual([
    { file: null, titles: ['test', 'alone'], status: 'passed', message: '' },
    { file: 'sum.rb', titles: ['Sum', '1 < 2'], status: 'passed', message: '' },
    { file: 'sum.rb', titles: ['Sum', 'fails'], status: 'failed', message: 'Mismatch: a\nb\nat &amp; <here>' },
    { file: 'b.rb', titles: ['Sum', 'inner', '007'], status: 'failed', message: 'boom at 3' },
    { file: 'sum.rb', titles: ['Sum', 'later'], status: 'skipped', message: '' },
    { file: 'sum.rb', titles: ['Sum', 'disabled'], status: 'skipped', message: '' },
  ]);
});

test('a report without tests is still a report', () => {
  expect(readJunit('<testsuite name="empty"/>')).toEqual([]);
});

test.each([
  ['empty', ''],
  ['another document', '<html></html>'],
  ['cut off', REPORT.slice(0, REPORT.indexOf('<testcase classname="Sum" name="fails"'))],
  ['cut off after a suite', '<testsuites><testsuite><testcase name="a"/></testsuite>'],
  ['nested too deeply', `${'<testsuite>'.repeat(500)}${'</testsuite>'.repeat(500)}`],
  ['too large', `<testsuite>${' '.repeat(MAX_JUNIT_CHARS)}</testsuite>`],
])('refuses a text that is %s', (_, xml) => {
  expect(readJunit(xml)).toBeNull();
});

test('leaves declared entities as they are written', () => {
  const xml = '<!DOCTYPE t [<!ENTITY a "aaaa">]><testsuite><testcase name="&a;"/></testsuite>';
  expect(readJunit(xml)?.[0]?.name).toBe('&a;');
});

test('any escaped name comes back as it was', () => {
  const property = fc.property(fc.string({ unit: 'grapheme' }), (name) => {
    const escaped = name.replace(/[&<>"]/g, (character) => `&#${character.codePointAt(0)};`);
    expect(readJunit(`<testsuite><testcase name="${escaped}"/></testsuite>`)?.[0]?.name).toBe(name.trim());
  });
  fc.assert(property, { seed: 1 });
});
