// Reads the shell of a `run` step, line by line. It runs nothing.
import { posix } from 'node:path';
import { lineOf, MAX_LINE_CHARS, parseLine } from '../../languages/shell-line.ts';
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
  python: /^(?:\S*\/)?(?:py\.?test|tox|nox|unittest|nose2|nosetests|hatch test|(?:manage\.py|django(?:-admin)?|setup\.py) test)(?: |$)/,
  go: /^(?:go test|gotestsum|ginkgo)(?: |$)/,
  rust: /^cargo (?:\+\S+ )?(?:hack .*)?(?:test|nextest|llvm-cov|tarpaulin)(?: |$)/,
  java: /^(?!.*(?:skipTests|test\.skip|-x test))(?:\.\/)?(?:mvnw?|gradlew?)(?:(?: .*)? \S*(?:[tT]est|verify|check|build|package|install)(?: |$)|(?: -\S+)*$)/,
  other: /^(?:ctest|(?:make|just|task|mise run)\b.* \S*(?:tests?|check|coverage)\S*|[\w./-]*(?:\b|run_?)tests?[\w-]*\.(?:sh|py)|[\w./-]*\/(?:run[_-]?)?tests?)(?: |$)/,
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
  let [folder, depth] = [start, 0];
  let exported: Variables = {};
  for (const source of sourceLines(run)) {
    if (OPENS_BLOCK.test(source)) depth++;
    const commands = depth === 0 ? parseLine(source) : null;
    if (!commands) lines.push(...source.split(' && ').map((text) => ({ text, folder, env: exported, isPlain: false })));
    for (const words of commands ?? []) {
      const [program, operand = '.'] = words.map((word) => word.text);
      const count = words.findIndex((word) => !ASSIGNMENT.test(word.raw));
      const assigned = (program === 'export' ? words : words.slice(0, count)).flatMap(({ text }) => assignment(text));
      const env = { ...exported, ...Object.fromEntries(assigned) };
      if (program === 'cd') folder = posix.join(folder, operand, '.');
      else if (program === 'export') exported = env;
      else if (count !== -1) lines.push({ text: lineOf(words.slice(count)), folder, env, isPlain: true });
    }
    if (depth > 0 && CLOSES_BLOCK.test(source)) depth--;
  }
  return lines;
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

function assignment(word: string): [string, string][] {
  const [, name, value = ''] = ASSIGNMENT.exec(word) ?? [];
  return name ? [[name, value]] : [];
}
