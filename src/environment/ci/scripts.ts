// Reads the shell of a `run` step, line by line. It runs nothing.
import { posix } from 'node:path';
import { lineOf, MAX_LINE_CHARS, parseLine, type Word } from '../../languages/shell-line.ts';
import type { Variables } from './documents.ts';
import type { Step } from './facts.ts';

const MAX_LINES = 100;
const MAX_COMMAND_CHARS = 500;
const ASSIGNMENT = /^([A-Za-z_]\w*)=(.*)$/s;
const EXPORT_TO_JOB = /^echo +(["']?)(\w+)=([^"'$`]*)\1 *>> *"?\$\{?GITHUB_ENV\}?"?$/;
const OPENS_BLOCK = /^(?:if|for|while|until|case)\b/;
const CLOSES_BLOCK = /(?:^|; *)(?:fi|done|esac)\b/;

/** What may stand before the program that runs the tests. */
const WRAPPER =
  /^(?:(?:(?:uv|poetry|pipenv|pdm|hatch|pixi|coverage) run|uvx|npx|bunx|(?:pnpm|npm|yarn) exec|xvfb-run|time|env|nyc|c8|python[\d.]*|(?:ba)?sh)(?: +--(?:group|extra|with|python|package|project|from|source) [^\s-]\S*| +-\S+)* +)*/;

/** How each family of tools is told to run tests. */
const TEST_COMMANDS = {
  node: /^(?:(?:npm|yarn|pnpm|bun|deno|turbo|nx|lerna)\b(?! (?:i|install|add)\b).* (?:[\w:-]*[:-])?(?:t|tests?|jest|vitest|mocha|unit|cov|coverage)(?:[:-]\S*)?|(?:\S*\/)?(?:jest|vitest|mocha|ava|tap|jasmine)|node .*--test)(?: |$)/,
  python:
    /^(?:\S*\/)?(?:py\.?test|tox|nox|unittest|nose2|nosetests|hatch test|(?:manage\.py|django(?:-admin)?|setup\.py) test)(?: |$)/,
  go: /^(?:go test|gotestsum|ginkgo)(?: |$)/,
  rust: /^cargo (?:\+\S+ )?(?:hack .*)?(?:test|nextest|llvm-cov|tarpaulin)(?: |$)/,
  java: /^(?!.*(?:skipTests|test\.skip|-x test))(?:\.\/)?(?:mvnw?|gradlew?)(?:(?: .*)? \S*(?:[tT]est|verify|check|build|package|install)(?: |$)|(?: -\S+)*$)/,
  other:
    /^(?:ctest|(?:make|just|task|mise run)\b.* \S*(?:tests?|check|coverage)\S*|[\w./-]*(?:\b|run_?)tests?[\w-]*\.(?:sh|py)|[\w./-]*\/(?:run[_-]?)?tests?)(?: |$)/,
};
const NOT_TESTS = /\b(?:lint|typecheck|mypy|types?|typing|docs?|fmt|format|style)\b| --version\b/;

/** One command of a script. */
export interface Line {
  readonly text: string;
  readonly folder: string;
  /** The variables that the script has set for it. */
  readonly env: Variables;
  /** It always runs, and has no variable, pipe or redirection, so it means the same outside its script. */
  readonly isPlain: boolean;
}

export function linesOf({ run, folder: start }: Pick<Step, 'run' | 'folder'>): Line[] {
  const lines: Line[] = [];
  let folder = start;
  let exported: Variables = {};
  for (const command of commandsOf(run)) {
    if (typeof command === 'string') {
      lines.push({ text: command, folder, env: exported, isPlain: false });
      continue;
    }
    const [program, operand = '.'] = command.map((word) => word.text);
    const first = command.findIndex((word) => !ASSIGNMENT.test(word.raw));
    if (program === 'cd') folder = folderOf(posix.join(folder, operand));
    else if (program === 'export') exported = { ...exported, ...assignedBy(command) };
    else if (first !== -1) {
      const env = { ...exported, ...assignedBy(command.slice(0, first)) };
      lines.push({ text: lineOf(command.slice(first)), folder, env, isPlain: true });
    }
  }
  return lines;
}

/** Writes a folder as the settings do, such as `web` or `.`. */
export function folderOf(written: string): string {
  return posix.normalize(written).replace(/(?<=.)\/$/, '');
}

/** The variables that a script writes to `$GITHUB_ENV`, unless it chooses between values. */
export function exportsOf(run: string | null): Variables {
  const lines = run?.includes('GITHUB_ENV') ? sourceLines(run) : [];
  if (lines.some((line) => OPENS_BLOCK.test(line))) return {};
  const found = lines.map((line) => EXPORT_TO_JOB.exec(line)).filter((match) => match !== null);
  return Object.fromEntries(found.map(([, , name, value]) => [name, value]));
}

/** Names the family of tools with which a command runs tests, or returns null if it runs none. */
export function testToolOf(command: string): string | null {
  const bare = withoutWrapper(command);
  return (!NOT_TESTS.test(bare) && Object.entries(TEST_COMMANDS).find(([, it]) => it.test(bare))?.[0]) || null;
}

export function withoutWrapper(command: string): string {
  return command.replace(/^(?:\w+=\S* +)*/, '').replace(WRAPPER, '');
}

function sourceLines(run: string | null): string[] {
  return (run ?? '')
    .slice(0, MAX_LINE_CHARS)
    .replace(/\\\n\s*/g, ' ')
    .split('\n')
    .map((line) => line.trim())
    .filter((line) => line !== '' && !line.startsWith('#') && line.length <= MAX_COMMAND_CHARS)
    .slice(0, MAX_LINES);
}

/** Returns the words of each plain command, and the text of each other one. */
function commandsOf(run: string | null): (Word[] | string)[] {
  let depth = 0;
  return sourceLines(run).flatMap((line): (Word[] | string)[] => {
    if (OPENS_BLOCK.test(line)) depth++;
    const commands = (depth === 0 && parseLine(line)) || line.split(' && ');
    if (depth > 0 && CLOSES_BLOCK.test(line)) depth--;
    return commands;
  });
}

function assignedBy(words: readonly Word[]): Variables {
  const matches = words.map(({ text }) => ASSIGNMENT.exec(text)).filter((match) => match !== null);
  return Object.fromEntries(matches.map(([, name, value]) => [name, value]));
}
