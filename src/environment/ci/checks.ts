// What CI demands of a pull request apart from passing tests.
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
const NO_CHECK = /^(?:echo|printf|sudo|curl|wget|docker|gh|git|if|then|else|fi|exit|cat|rm|cp|mv|ls|mkdir|cmake)\b|\b(?:install|add|publish|ci)\b|--version/;

/** Returns one line for each check, with its file. The lines are the repository's text. */
export function checksOf(jobs: readonly Job[]): string[] {
  const checks = new Map<string, string>();
  for (const { steps } of jobs.filter(({ trigger }) => trigger === 'pull request')) {
    for (const [text, file] of checksIn(steps)) if (!checks.has(text)) checks.set(text, file);
  }
  return [...checks].slice(0, MAX_CHECKS).map(([text, file]) => `${text.slice(0, MAX_CHECK_CHARS)} (${file})`);
}

function* checksIn(steps: readonly Step[]): Generator<[text: string, file: string]> {
  let previous: string | null = null;
  for (const step of steps) {
    const [action = ''] = step.uses?.split('@') ?? [];
    if (CHECK.test(action) && !/setup|install|upload/i.test(action)) yield [`The action ${action}`, step.file];
    for (const { text, folder } of linesOf(step)) {
      const command = folder === '.' || !isKnown(folder) ? text : `cd ${folder} && ${text}`;
      if (COMPARES_FILES.test(text)) {
        yield [`No committed file may differ after: ${previous ?? "the job's steps"}`, step.file];
      } else if (isKnown(text) && !NO_CHECK.test(text)) {
        if (WRITES_FILES.test(text)) previous = command;
        if (CHECK.test(text) && testToolOf(text) === null) yield [command, step.file];
      }
    }
  }
}
