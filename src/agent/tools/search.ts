import { z } from 'zod';
import { spellingsIn } from '../../lib/text.ts';
import type { CommandResult, Shell } from '../../sandbox/types.ts';
import { splitLines, withoutEnding } from '../text/lines.ts';
import { defineTool, type Tool } from '../tool.ts';
import { argumentText, FILE_TIMEOUT_MS, failureReason, pathSchema, resolvePath } from './files.ts';

const MAX_PATTERN_LENGTH = 2_000;
const MAX_MATCHES = 100;
/** Applies when a folder is searched, so that one large fixture does not hide every other file. */
const MATCHES_PER_FILE = 20;
const MAX_COLUMNS = 240;
const NARROWING_HINT = 'Narrow the pattern, path or glob.';
const NO_MATCH_EXIT_CODE = 1;

const RIPGREP = [
  ...['rg', '--no-config', '--no-require-git', '--hidden', '--smart-case', '--crlf', '--sort=path'],
  ...['--with-filename', '--line-number', '--no-heading', '--color=never'],
  ...[`--max-columns=${MAX_COLUMNS}`, '--max-columns-preview'],
];

const parameters = z.object({
  pattern: argumentText(MAX_PATTERN_LENGTH).min(1),
  path: pathSchema.optional().describe('File or folder'),
  glob: pathSchema.optional().describe('Such as *.test.js'),
});

export function searchTool(shell: Shell): Tool<z.infer<typeof parameters>> {
  return defineTool({
    name: 'search',
    description: 'Find lines by ripgrep regex. A lower-case pattern ignores case. Skips git-ignored files.',
    parameters,
    howToSeeMore: NARROWING_HINT,
    async run({ pattern, path = '.', glob }): Promise<string> {
      const resolved = await resolvePath(shell, path);
      if (!resolved.ok) return resolved.reason;
      if (resolved.kind !== 'file' && resolved.kind !== 'folder') return `There is no file or folder ${resolved.path}.`;

      // Exclude .git last, because the last glob wins and the model's glob must not include it again.
      const globs = [...(glob ? [`--glob=${glob}`] : []), '--glob=!.git'];
      const target = resolved.path === '.' ? '.' : `./${resolved.path}`;
      const perFile = resolved.kind === 'file' ? MAX_MATCHES : MATCHES_PER_FILE;
      const regexp = [...spellingsIn(pattern).keys()].reduce(
        (text, spelling) =>
          text.replaceAll(spelling, `(?:\\x{${spelling.slice(3, -1)}}|${spelling.replace('+', '\\+')})`),
        pattern,
      );
      const result = await shell.run({
        argv: [...RIPGREP, `--max-count=${perFile + 1}`, ...globs, '--regexp', regexp, target],
        timeoutMs: FILE_TIMEOUT_MS,
      });
      return describe(result, perFile);
    },
  });
}

function describe(result: CommandResult, perFile: number): string {
  if (result.exitCode === NO_MATCH_EXIT_CODE) return 'No matches.';
  if (result.stdout.length === 0) return `The search failed: ${failureReason(result)}`;

  const lines = splitLines(result.stdout.toString()).map((line) => withoutEnding(line).replace(/^\.\//, ''));
  const matches = [...Map.groupBy(lines, (line) => line.split(/:\d+:/, 1)[0])].flatMap(([path, found]) =>
    found.length > perFile ? [...found.slice(0, perFile), `[${path} has more matches.]`] : found,
  );
  const shown = matches.slice(0, MAX_MATCHES);
  if (matches.length > MAX_MATCHES) shown.push(`[Only the first ${MAX_MATCHES} matches. ${NARROWING_HINT}]`);
  else if (result.exitCode === null) shown.push(`[Timed out before the end. ${NARROWING_HINT}]`);
  return shown.join('\n');
}
