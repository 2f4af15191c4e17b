// What CI demands of a pull request apart from passing tests.
import { commandIn } from '../../languages/folders.ts';
import { isKnown } from './expressions.ts';
import type { Step } from './facts.ts';
import { linesOf, testToolOf } from './scripts.ts';
import type { Job } from './workflows.ts';

const MAX_CHECKS = 12;
const MAX_CHECK_CHARS = 200;
const CHECK =
  /lint|fmt|format|prettier|biome|ruff|\bblack\b|isort|flake8|mypy|pyright|\btsc\b|type-?check|typing|clippy|\bvet\b|staticcheck|spotless|checkstyle|pre-commit|spell|typos|knip|change(?:log|set)|towncrier|--check\b|[ :-]check\b|check[:-]/i;
const COMPARES_FILES = /\bgit (?:diff|status)\b.*(?:--exit-code|--quiet|--porcelain|--ignore-space-at-eol)/;
const WRITES_FILES = /build|gen|bundle|package|tidy|compile|fmt|format|update|docs/;
const NO_CHECK =
  /^(?:echo|printf|sudo|curl|wget|docker|gh|git|if|then|else|fi|exit|cat|rm|cp|mv|ls|mkdir|cmake)\b|\b(?:install|add|publish|ci)\b|--version/;

interface Check {
  readonly text: string;
  readonly file: string;
}

/** Returns one line for each check, with its file. The lines are the repository's text. */
export function checksOf(jobs: readonly Job[]): string[] {
  const checks = new Map<string, string>();
  for (const { steps } of jobs.filter(({ trigger }) => trigger === 'pull request')) {
    for (const { text, file } of [...commandChecks(steps), ...actionChecks(steps)])
      checks.set(text, checks.get(text) ?? file);
  }
  return [...checks].slice(0, MAX_CHECKS).map(([text, file]) => `${text.slice(0, MAX_CHECK_CHARS)} (${file})`);
}

function actionChecks(steps: readonly Step[]): Check[] {
  return steps.flatMap(({ uses, file }) => {
    const [action = ''] = uses?.split('@') ?? [];
    return CHECK.test(action) && !/setup|install|upload/i.test(action) ? { text: `The action ${action}`, file } : [];
  });
}

function commandChecks(steps: readonly Step[]): Check[] {
  const lines = steps.flatMap((step) =>
    linesOf(step).map(({ text, folder }) => ({
      text,
      file: step.file,
      typed: commandIn(folder, text),
      mayCheck: isKnown(folder + text) && !NO_CHECK.test(text),
    })),
  );
  return lines.flatMap(({ text, file, typed, mayCheck }, index) => {
    if (!COMPARES_FILES.test(text))
      return mayCheck && CHECK.test(text) && !testToolOf(text) ? { text: typed, file } : [];
    const writer = lines.slice(0, index).findLast((it) => it.mayCheck && WRITES_FILES.test(it.text));
    return { text: `No committed file may differ after: ${writer?.typed ?? "the job's steps"}`, file };
  });
}
