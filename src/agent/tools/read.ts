import { z } from 'zod';
import type { Shell } from '../../sandbox/types.ts';
import { numbered, splitLines } from '../text/lines.ts';
import { defineTool, type Tool } from '../tool.ts';
import { FILE_TIMEOUT_MS, failureReason, loadText, pathSchema, resolvePath } from './files.ts';

const DEFAULT_LINES = 400;
const MAX_PAGE_LENGTH = 20_000;

const parameters = z.object({
  path: pathSchema,
  offset: z.int().min(0).optional().describe('First line, from 1'),
  limit: z.int().min(1).optional().describe('Number of lines'),
});

export function readTool(shell: Shell): Tool<z.infer<typeof parameters>> {
  return defineTool({
    name: 'read',
    description: 'Show a file with line numbers, or list a folder. Paths are relative to the checkout.',
    parameters,
    howToSeeMore: 'Read those lines with offset and limit.',
    async run({ path, offset, limit = DEFAULT_LINES }): Promise<string> {
      const resolved = await resolvePath(shell, path);
      if (!resolved.ok) return resolved.reason;
      if (resolved.kind === 'folder') return list(shell, resolved.path);
      const file = await loadText(shell, resolved);
      return file.ok ? page(splitLines(file.text), offset || 1, limit) : file.reason;
    },
  });
}

async function list(shell: Shell, path: string): Promise<string> {
  const result = await shell.run({ argv: ['ls', '-Ap', `./${path}`], timeoutMs: FILE_TIMEOUT_MS });
  if (result.exitCode !== 0) return `Could not list ${path}: ${failureReason(result)}`;
  const names = result.stdout.toString().split('\n');
  return names.filter((name) => name !== '' && name !== '.git/').join('\n') || '(empty folder)';
}

function page(lines: readonly string[], first: number, limit: number): string {
  if (lines.length === 0) return '(empty file)';
  if (first > lines.length) return `The file ends at line ${lines.length}.`;

  const shown: string[] = [];
  let length = 0;
  for (const line of numbered(lines.slice(first - 1, first - 1 + limit), first)) {
    length += line.length + 1;
    if (length > MAX_PAGE_LENGTH) break;
    shown.push(line);
  }
  const next = first + shown.length;
  if (next <= lines.length) shown.push(`[${lines.length} lines in all. Continue with offset ${next}.]`);
  return shown.join('\n');
}
