import { XMLParser } from 'fast-xml-parser';
import { z } from 'zod';
import type { Report, ReportedTest } from './test-run.ts';

export const MAX_JUNIT_CHARS = 32 * 1024 * 1024;
const MAX_DEPTH = 50;
const MAX_CODE_POINT = 0x10ffff;
const REFERENCE = /&(?:#(\d{1,7})|#x([\da-fA-F]{1,6})|(amp|lt|gt|quot|apos));/g;
const PREDEFINED: Readonly<Record<string, string>> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };

export interface JunitCase extends Pick<ReportedTest, 'status' | 'message'> {
  /** The names of the enclosing suites, outermost first. */
  readonly suites: readonly string[];
  /** Empty where the report gives none. */
  readonly classname: string;
  readonly name: string;
  /** The case's `file` attribute, or else that of the nearest suite. */
  readonly file: string | null;
  /** What a test that failed wrote to its standard output. */
  readonly output: string;
}

/** A node in document order: its tag is the key of its children, beside `:@` for its attributes. */
const nodesSchema = z.array(z.record(z.string(), z.unknown())).catch([]);
const attributesSchema = z.record(z.string(), z.string()).catch({});

interface Element {
  readonly tag: string;
  readonly content: unknown;
  attribute(name: string): string;
}

/**
 * Returns null unless the text is a whole JUnit report within the limits. Entities that it declares are never expanded.
 */
export function readJunit(xml: string): JunitCase[] | null {
  if (xml.length > MAX_JUNIT_CHARS) return null;
  const roots = elementsOf(parse(xml.replace(/^\uFEFF/, '').trim())).filter(isSuite);
  return roots.length === 0 ? null : roots.flatMap((root) => casesIn(root, [], null));
}

/** Converts JUnit cases to a report, for a runner that has no reader of its own. */
export function junitReport(cases: readonly JunitCase[]): Report {
  const tests = cases.map(({ suites, classname, name, file, status, message }) => ({
    file,
    titles: [...new Set([...suites, classname])].filter((group) => group !== name && group !== file).concat(name),
    status,
    message,
  }));
  return { tests, loadFailures: [] };
}

function parse(xml: string): unknown {
  const parser = new XMLParser({
    preserveOrder: true,
    ignoreAttributes: false,
    attributeNamePrefix: '@',
    cdataPropName: '#cdata',
    processEntities: false,
    parseTagValue: false,
    trimValues: false,
    maxNestedTags: MAX_DEPTH,
  });
  try {
    // Without validation, the parser would read a truncated report as one with fewer tests.
    return parser.parse(xml, true);
  } catch {
    return [];
  }
}

function casesIn(suite: Element, outer: readonly string[], outerFile: string | null): JunitCase[] {
  const title = suite.tag === 'testsuite' ? suite.attribute('name') : '';
  const suites = title === '' ? outer : [...outer, title];
  const file = suite.attribute('file') || outerFile;
  return elementsOf(suite.content).flatMap((child) => {
    if (isSuite(child)) return casesIn(child, suites, file);
    if (child.tag !== 'testcase') return [];
    const [classname, name] = [child.attribute('classname'), child.attribute('name')];
    return [{ suites, classname, name, file: child.attribute('file') || file, ...outcomeOf(child) }];
  });
}

/** A skipped test's message is the reason. */
function outcomeOf(testcase: Element): Pick<JunitCase, 'status' | 'message' | 'output'> {
  const children = elementsOf(testcase.content);
  const failures = children.filter(({ tag }) => tag === 'failure' || tag === 'error');
  if (failures.length > 0) {
    const output = textOf(children.find(({ tag }) => tag === 'system-out')?.content);
    return { status: 'failed', message: failures.map(messageOf).join('\n'), output };
  }
  const skipped = children.find(({ tag }) => tag === 'skipped');
  const wasLeftOut = skipped || /^(?:notrun|skipped|disabled)$/i.test(testcase.attribute('status'));
  return { status: wasLeftOut ? 'skipped' : 'passed', message: skipped?.attribute('message') ?? '', output: '' };
}

/** Joins the body with the attributes that it lacks: some runners repeat them there, and some leave it empty. */
function messageOf(failure: Element): string {
  const body = textOf(failure.content).trim();
  const heading = [failure.attribute('type'), failure.attribute('message')].filter((part) => !body.includes(part));
  return `${heading.join(': ')}\n${body}`.trim();
}

function textOf(content: unknown, decode: (text: string) => string = decoded): string {
  const pieces = elementsOf(content).map(({ tag, content: inner }) => {
    if (tag === '#cdata') return textOf(inner, String);
    return typeof inner === 'string' ? decode(inner) : '';
  });
  return pieces.join('');
}

function elementsOf(content: unknown): Element[] {
  return nodesSchema.parse(content).map((node) => {
    const tag = Object.keys(node).find((key) => key !== ':@') ?? '';
    const attributes = attributesSchema.parse(node[':@'] ?? {});
    return { tag, content: node[tag], attribute: (name) => decoded(attributes[`@${name}`] ?? '').trim() };
  });
}

function isSuite({ tag }: Element): boolean {
  return tag === 'testsuite' || tag === 'testsuites';
}

function decoded(text: string): string {
  return text.replace(REFERENCE, (reference, decimal?: string, hex?: string, name?: string) => {
    if (name) return PREDEFINED[name] ?? reference;
    const point = decimal ? Number(decimal) : Number.parseInt(hex ?? '', 16);
    return point <= MAX_CODE_POINT ? String.fromCodePoint(point) : reference;
  });
}
