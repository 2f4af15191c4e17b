import { z } from 'zod';
import type { Shell } from '../../sandbox/types.ts';
import { type TextFile, unspell } from '../text/encoding.ts';
import { endingAt, toLf } from '../text/lines.ts';
import { defineTool, type Tool } from '../tool.ts';
import { loadText, saveText, unspelledNote } from './files.ts';
import { locate, pathSchema, type WritePolicy } from './paths.ts';

const parameters = z.object({ path: pathSchema, content: z.string() });

export function writeTool(shell: Shell, policy: WritePolicy): Tool<z.infer<typeof parameters>> {
  return defineTool({
    name: 'write',
    description: 'Create a file, and its folders, or replace all of one.',
    parameters,
    changesFiles: true,
    async run({ path, content: given }): Promise<string> {
      const place = await locate(shell, path, policy);
      if (!place.ok) return place.reason;
      const existing = place.kind === 'missing' ? null : await loadText(shell, place);
      if (existing && !existing.ok) return `Not written: ${existing.reason}`;
      const unspelled = unspell(given, existing?.text ?? '');
      if ('problem' in unspelled) return `Not written: ${unspelled.problem} Use bash.`;
      const content = unspelled.text;

      return saveText(shell, {
        path: place.path,
        file: existing ? inStyleOf(existing, content) : { text: content, encoding: { charset: 'utf8', bom: false } },
        previous: existing?.text ?? '',
        success: `${existing ? 'Replaced' : 'Created'} ${place.path}.${unspelledNote(given, content)}`,
      });
    },
  });
}

/** The model is shown neither line endings nor byte order marks, so it cannot be asked to keep them. */
function inStyleOf({ text, encoding }: TextFile, content: string): TextFile {
  const bare = encoding.bom ? content.replace(/^\uFEFF/, '') : content;
  return { text: endingAt(text, 0) === '\r\n' ? toLf(bare).replaceAll('\n', '\r\n') : bare, encoding };
}
