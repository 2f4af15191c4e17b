// Reads CMake's own language, as far as it can be read without running it.
import type { TreeFiles } from '../../lib/files.ts';
import type { TestBlock, TestOutline } from '../project.ts';
import { naming } from './naming.ts';

export const MAX_LIST_BYTES = 512 * 1024;

/** A comment, a bracket argument, a parenthesis, a quoted argument or a bare one. One that is not closed runs to the end. */
const TOKEN = /#?\[(=*)\[.*?(?:\]\1\]|$)|#[^\n]*|[()]|"(?:[^"\\]|\\.)*(?:"|\\?$)|(?:[^\s()#"\\]|\\.)+/gs;
const TEST_OPTION = /(?:(?:^|_)(?:unit|build|enable)?_?test(?:s|ing)?|test(?:s|ing)?_enabled?)$/i;
/** These turn tests off, or ask for tests that need more than a compiler. */
const OTHER_OPTION =
  /(?:^|_)(?:no|not|use|have|has|only|long|slow|gpu|mpi)_|disable|skip|without|install|system|external|download|fuzz|cuda|bench|perf|stress|valgrind|coverage|sanitiz|integration|network|online|python|package|google/i;

export interface Call {
  /** In lower case. */
  readonly name: string;
  /** Without their quotes. */
  readonly words: readonly string[];
  /** Lines count from 0, and `end` is not among them. */
  readonly start: number;
  readonly end: number;
}

export function isList(path: string): boolean {
  return /(?:^|\/)CMakeLists\.txt$|\.cmake$/.test(path);
}

/** A call that is never closed is left out. CMake reports it. */
export function callsIn(text: string): Call[] {
  const calls: Call[] = [];
  let [name, words, start, line, depth, offset] = ['', [] as string[], 0, 0, 0, 0];
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    line += text.slice(offset, index).split('\n').length - 1;
    offset = index;
    if (token.startsWith('#')) continue;
    const wasInside = depth > 0;
    depth = Math.max(0, depth + Number(token === '(') - Number(token === ')'));
    if (wasInside && depth === 0) calls.push({ name, words, start, end: line + 1 });
    else if (wasInside) words.push(token.replace(/^"(.*)"$/s, '$1').replaceAll('\r\n', '\n'));
    else if (depth === 0) [name, words, start] = [token.toLowerCase(), [], line];
  }
  return calls;
}

/** Returns null for a file that is too large to read, and no calls for a missing one. */
export async function readCalls(files: TreeFiles, path: string): Promise<Call[] | null> {
  const bytes = (await files.read(path)) ?? Buffer.alloc(0);
  return bytes.length > MAX_LIST_BYTES ? null : callsIn(new TextDecoder().decode(bytes));
}

/** The variables by which a project turns on its own tests. */
export function testOptions(calls: readonly Call[]): string[] {
  const project = calls.find(({ name }) => name === 'project')?.words[0] ?? '';
  const names = calls
    .flatMap(({ name, words }) => (/option$|^if$/.test(name) ? (words[0] ?? []) : []))
    .map((word) => word.replace(/\$\{(?:CMAKE_)?PROJECT_NAME\}/, () => project).replace(/^\$\{(\w+)\}$/, '$1'))
    .filter((word) => /^\w[\w-]{0,99}$/.test(word) && TEST_OPTION.test(word) && !OTHER_OPTION.test(word));
  return [...new Set(['BUILD_TESTING', ...names])];
}

/** The target or the test that a call is about. */
export function subjectOf({ words }: Call): string {
  return (words[0] === 'NAME' ? words[1] : words[0]) ?? '';
}

/** The calls that exist only for tests. A new test is tried on the base commit together with these. */
export function outlineTests(bytes: Uint8Array): TestOutline {
  const calls = bytes.length > MAX_LIST_BYTES ? [] : callsIn(new TextDecoder().decode(bytes));
  const listsTests = ({ name, words }: Call): boolean =>
    /^(?:add_executable|target_sources|set|list)$/.test(name) && words.some(naming.isRunnableTest);
  const targets = new Set(calls.filter((call) => call.name === 'add_executable' && listsTests(call)).map(subjectOf));
  const blocks: TestBlock[] = [];
  const counts = new Map<string, number>();
  for (const call of calls) {
    const isForTests = /test(?!ing)/.test(call.name) || listsTests(call) || targets.has(subjectOf(call));
    if (!isForTests || call.start < (blocks.at(-1)?.end ?? 0)) continue;
    const name = `${call.name}(${subjectOf(call)})`;
    counts.set(name, (counts.get(name) ?? 0) + 1);
    blocks.push({ scope: '', name: `${name} ${counts.get(name)}`, start: call.start, end: call.end });
  }
  return { blocks, scopeEnds: new Map() };
}
