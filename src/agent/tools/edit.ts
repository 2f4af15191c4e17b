import { z } from 'zod';
import type { Shell } from '../../sandbox/types.ts';
import { unspell } from '../text/encoding.ts';
import { nearestLines } from '../text/nearest.ts';
import { replaceOnce } from '../text/replace.ts';
import { defineTool, type Tool } from '../tool.ts';
import { loadText, saveText, unspelledNote } from './files.ts';
import { locate, pathSchema, type WritePolicy } from './paths.ts';

const MAX_PLACES_SHOWN = 10;

const parameters = z.object({
  path: pathSchema,
  old: z.string().min(1, 'must not be empty; to create a file, use write'),
  new: z.string(),
});

export function editTool(shell: Shell, policy: WritePolicy): Tool<z.infer<typeof parameters>> {
  return defineTool({
    name: 'edit',
    description: 'Replace `old` with `new` in a file. `old` must occur exactly once; copy it without line numbers.',
    parameters,
    changesFiles: true,
    async run({ path, ...given }): Promise<string> {
      const place = await locate(shell, path, policy);
      if (!place.ok) return place.reason;
      const file = await loadText(shell, place);
      if (!file.ok) return file.reason;

      const [old, replacement] = [unspell(given.old, file.text), unspell(given.new, file.text)];
      if ('problem' in old) return `Not edited: ${old.problem} Use bash.`;
      if ('problem' in replacement) return `Not edited: ${replacement.problem} Use bash.`;
      const outcome = replaceOnce(file.text, old.text, replacement.text);
      if (outcome.type === 'missing') return describeMiss(nearestLines(file.text, old.text));
      if (outcome.type === 'ambiguous') return describeAmbiguity(outcome.lines);
      if (outcome.text === file.text) return 'Not edited: `new` is the same as `old`.';
      return saveText(shell, {
        path: place.path,
        file: { text: outcome.text, encoding: file.encoding },
        previous: file.text,
        success: `Edited ${place.path} at line ${outcome.line}.${unspelledNote(given.new, replacement.text)}`,
      });
    },
  });
}

function describeMiss(nearest: readonly string[]): string {
  const help = nearest.length > 0 ? `The nearest lines:\n${nearest.join('\n')}` : 'Read the file again.';
  return `Not edited: \`old\` is not in the file. ${help}`;
}

function describeAmbiguity(lines: readonly number[]): string {
  const places = lines.slice(0, MAX_PLACES_SHOWN).join(', ') + (lines.length > MAX_PLACES_SHOWN ? ' and more' : '');
  return `Not edited: \`old\` occurs at lines ${places}. Include more of the lines around it.`;
}
