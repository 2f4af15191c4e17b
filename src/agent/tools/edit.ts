// The two tools that change a file: `edit` and `write`.
import { distance } from 'fastest-levenshtein';
import { z } from 'zod';
import type { Shell } from '../../sandbox/types.ts';
import { restoreInvisible, type TextFile } from '../text/encoding.ts';
import { endingAt, numbered, splitLines, toLf } from '../text/lines.ts';
import { replaceOnce } from '../text/replace.ts';
import { defineTool, type Tool, type ToolSpec } from '../tool.ts';
import { loadText, pathSchema, resolvePath, restoredNote, saveText, type WritePolicy } from './files.ts';

const MAX_PLACES_SHOWN = 10;
const MAX_SHOWN_LINES = 40;
const CONTEXT_LINES = 2;
const MAX_COMPARED_LINES = 20_000;
const MAX_COMPARED_LENGTH = 120;
const MIN_SIMILARITY = 0.4;

const editParameters = z.object({
  path: pathSchema,
  old: z.string().min(1, 'must not be empty; to create a file, use write'),
  new: z.string(),
});

const writeParameters = z.object({ path: pathSchema, content: z.string() });

export const EDIT: ToolSpec<z.infer<typeof editParameters>> = {
  name: 'edit',
  description: 'Replace `old` with `new` in a file. `old` must occur exactly once; copy it without line numbers.',
  parameters: editParameters,
};

export const WRITE: ToolSpec<z.infer<typeof writeParameters>> = {
  name: 'write',
  description: 'Create a file, and its folders, or replace all of one.',
  parameters: writeParameters,
};

export function editTool(shell: Shell, policy: WritePolicy): Tool<z.infer<typeof editParameters>> {
  return defineTool({
    ...EDIT,
    hasWorked: (result) => result.startsWith('Edited '),
    changesFiles: true,
    async run({ path, ...args }): Promise<string> {
      const resolved = await resolvePath(shell, path, policy);
      if (!resolved.ok) return resolved.reason;
      const file = await loadText(shell, resolved);
      if (!file.ok) return file.reason;

      const [old, replacement] = [restoreInvisible(args.old, file.text), restoreInvisible(args.new, file.text)];
      if ('problem' in old) return `Not edited: ${old.problem} Use bash.`;
      if ('problem' in replacement) return `Not edited: ${replacement.problem} Use bash.`;
      const outcome = replaceOnce(file.text, old.text, replacement.text);
      if (outcome.type === 'missing') return describeMiss(nearestLines(file.text, old.text));
      if (outcome.type === 'ambiguous') return describeAmbiguity(outcome.lines);
      if (outcome.text === file.text) return 'Not edited: `new` is the same as `old`.';
      return saveText(shell, {
        path: resolved.path,
        file: { text: outcome.text, encoding: file.encoding },
        previous: file.text,
        success: `Edited ${resolved.path} at line ${outcome.line}.${restoredNote(args.new, replacement.text)}`,
      });
    },
  });
}

export function writeTool(shell: Shell, policy: WritePolicy): Tool<z.infer<typeof writeParameters>> {
  return defineTool({
    ...WRITE,
    hasWorked: (result) => /^(?:Created|Replaced) /.test(result),
    changesFiles: true,
    async run({ path, content: rawContent }): Promise<string> {
      const resolved = await resolvePath(shell, path, policy);
      if (!resolved.ok) return resolved.reason;
      const existing = resolved.kind === 'missing' ? null : await loadText(shell, resolved);
      if (existing && !existing.ok) return `Not written: ${existing.reason}`;
      const restored = restoreInvisible(rawContent, existing?.text ?? '');
      if ('problem' in restored) return `Not written: ${restored.problem} Use bash.`;
      const content = restored.text;

      return saveText(shell, {
        path: resolved.path,
        file: existing ? inStyleOf(existing, content) : { text: content, encoding: { charset: 'utf8', bom: false } },
        previous: existing?.text ?? '',
        success: `${existing ? 'Replaced' : 'Created'} ${resolved.path}.${restoredNote(rawContent, content)}`,
      });
    },
  });
}

/** Applies the file's line endings and byte order mark to new content, because the model is shown neither. */
function inStyleOf({ text, encoding }: TextFile, content: string): TextFile {
  const withoutBom = encoding.bom ? content.replace(/^\uFEFF/, '') : content;
  return { text: endingAt(text, 0) === '\r\n' ? toLf(withoutBom).replaceAll('\n', '\r\n') : withoutBom, encoding };
}

function describeMiss(nearest: readonly string[]): string {
  const help = nearest.length > 0 ? `The nearest lines:\n${nearest.join('\n')}` : 'Read the file again.';
  return `Not edited: \`old\` is not in the file. ${help}`;
}

function describeAmbiguity(lines: readonly number[]): string {
  const places = lines.slice(0, MAX_PLACES_SHOWN).join(', ') + (lines.length > MAX_PLACES_SHOWN ? ' and more' : '');
  return `Not edited: \`old\` occurs at lines ${places}. Include more of the lines around it.`;
}

/** Returns the numbered lines of `text` that are most like a passage that is not in it. Empty if none comes close. */
export function nearestLines(text: string, passage: string): string[] {
  const lines = splitLines(text);
  const [fileLines, passageLines] = [lines.map((line) => line.trim()), splitLines(passage).map((line) => line.trim())];
  const start =
    mostVoted(votesOfEqualLines(fileLines, passageLines)) ?? mostVoted(votesOfSimilarLines(fileLines, passageLines));
  if (start === undefined) return [];
  const first = Math.max(0, start - CONTEXT_LINES);
  return numbered(lines.slice(first, start + passageLines.length + CONTEXT_LINES).slice(0, MAX_SHOWN_LINES), first + 1);
}

/** How strongly each line index is suggested as the passage's start. */
type Votes = Map<number, number>;

/** Lines without a word, such as a closing brace, are everywhere and get no vote. */
function votesOfEqualLines(fileLines: readonly string[], passageLines: readonly string[]): Votes {
  const positions = new Map(passageLines.map((line, index) => [line, index]));
  const votes: Votes = new Map();
  fileLines.forEach((line, index) => {
    const position = positions.get(line);
    if (position === undefined || !/[\p{L}\p{N}]/u.test(line)) return;
    votes.set(index - position, (votes.get(index - position) ?? 0) + line.length);
  });
  return votes;
}

function votesOfSimilarLines(fileLines: readonly string[], passageLines: readonly string[]): Votes {
  const longest = passageLines.reduce((most, line) => (line.length > most.length ? line : most), '');
  const [probe, position] = [longest.slice(0, MAX_COMPARED_LENGTH), passageLines.indexOf(longest)];
  const votes: Votes = new Map();
  fileLines.slice(0, MAX_COMPARED_LINES).forEach((line, index) => {
    const compared = line.slice(0, MAX_COMPARED_LENGTH);
    const similarity = 1 - distance(probe, compared) / Math.max(probe.length, compared.length);
    if (similarity >= MIN_SIMILARITY) votes.set(index - position, similarity);
  });
  return votes;
}

function mostVoted(votes: Votes): number | undefined {
  return [...votes].sort(([, a], [, b]) => b - a)[0]?.[0];
}
