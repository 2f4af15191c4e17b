// Tells a test that is red for the issue's reason from one that is red for want of a name, a package or a fixture.

import { posix } from 'node:path';
import type { ProofContext } from '../../core/runner/stage.ts';
import { excerptsOf } from '../../core/task/link.ts';
import { reproducesFirst, routeOf } from '../../core/task/routes.ts';
import type { State } from '../../core/task/state.ts';
import { findGrammar } from '../../languages/index.ts';

const MAX_NAMES = 20;
const MISSING_FILE = [
  /no such file or directory[,:] (?:\w{1,12} )?'([^'\n]{1,500})'/gi,
  /\b(?:open|stat) (\S{1,500}): no such file or directory/g,
  /(?:NoSuchFile|FileNotFound)Exception: (\S{1,500})/g,
];
const MISSING_FIXTURE = /fixture '(\w{1,100})' not found/;
const FIXTURE_FOLDER = /(?:^|\/)_{0,2}(?:tests?|specs?|fixtures?|test-?data|samples?|resources)_{0,2}\//i;

/** A feature's test may call what does not exist yet, and so may a test that a person wrote or asked for. */
export function mayUseAnyName({ kind }: State): boolean {
  return !reproducesFirst(kind) || routeOf(kind).addsBehaviour === true;
}

interface WrittenFile {
  readonly path: string;
  /** The text that its author added. */
  readonly hunks: readonly string[];
}

interface Red {
  /** What the failing tests reported. */
  readonly failures: string;
  /** What the files that did not load reported. */
  readonly loadFailures?: string;
  /** The tree that must have each name which the tests use and the issue does not give. Null allows any name. */
  readonly namesFrom: string | null;
}

export function testMentions(files: readonly WrittenFile[], name: string): boolean {
  const word = new RegExp(wholeWord(name));
  return files.some(({ hunks }) => hunks.some((hunk) => word.test(hunk)));
}

/** A plain word, such as "total", counts only where it is written as code. */
export function requestNames({ task: { brief }, state }: ProofContext, name: string): boolean {
  const descriptions = state.attachments.map(({ description }) => description ?? '');
  const linked = excerptsOf(state.links).map(({ text }) => text);
  const text = [brief.title, brief.body, brief.discussion, ...state.guidance, ...descriptions, ...linked].join('\n');
  const word = wholeWord(name);
  if (!/^[A-Z]?[a-z]+$/.test(name)) return new RegExp(word).test(text);
  const code = text.match(/```.*?```|`[^`\n]+`/gs) ?? [];
  return (
    code.some((each) => new RegExp(word).test(each)) ||
    new RegExp(`(?<=[./'"])${word}|${word}(?=\\(|\\.\\w)`).test(text)
  );
}

/** Says what the tests lack, if that is why they are red. Null if they are red for a reason that a fix can remove. */
export async function whatIsMissing(
  context: ProofContext,
  files: readonly WrittenFile[],
  { failures, loadFailures = '', namesFrom }: Red,
): Promise<string | null> {
  const reported = `${loadFailures}\n${failures}`;
  const syntaxes = [...new Set(files.flatMap(({ path }) => findGrammar(path)?.probes ?? []))];
  const captured = (patterns: readonly RegExp[]): string[] =>
    [...new Set(patterns.flatMap((pattern) => Array.from(reported.matchAll(pattern), ([, name = '']) => name)))].slice(
      0,
      MAX_NAMES,
    );
  const isTestsOwn = (name: string): boolean => testMentions(files, name) && !requestNames(context, name);

  const fixture =
    MISSING_FIXTURE.exec(reported)?.[1] ??
    captured(MISSING_FILE).find((path) => FIXTURE_FOLDER.test(path) && isTestsOwn(posix.basename(path)));
  if (fixture)
    return `The fixture \`${fixture}\` is missing. Add it and list it in \`files\`, or create it in the test.`;

  const lacking = captured(syntaxes.flatMap(({ missingPackage }) => missingPackage)).find(isTestsOwn);
  if (lacking) return `The package \`${lacking}\` is not installed, and the issue does not name it. Do without it.`;

  if (namesFrom === null) return null;
  for (const name of captured(syntaxes.flatMap(({ missingName }) => missingName)).filter(isTestsOwn)) {
    // At run time the bug itself may read "x is not a function", but then `x` is a name that the code has.
    if (loadFailures.includes(name) || !(await context.mirror.trees.hasWord(namesFrom, name))) {
      return `The tests are red because \`${name}\` does not exist or is not imported, and the issue does not give that name. Show the wrong behaviour through what is there.`;
    }
  }
  return null;
}

function wholeWord(name: string): string {
  return `(?<![\\w$])${name.replaceAll(/\W/g, '\\$&')}(?![\\w$])`;
}
