import { z } from 'zod';
import { isShallow } from './nesting.ts';
import { sendable } from './text.ts';

const MAX_RESULT_DEPTH = 64;

const blockSchema = z.object({
  type: z.string(),
  text: z.string().optional(),
  uri: z.string().optional(),
  resource: z.object({ text: z.string().optional() }).optional(),
});

export const resultSchema = z.object({
  content: z.array(blockSchema).nullish(),
  structuredContent: z.unknown().optional(),
  isError: z.boolean().nullish(),
});

/** A tool's result as text. Links are not followed, and what is not text is only named. */
export function resultText({ content, structuredContent, isError }: z.infer<typeof resultSchema>): string {
  const blocks = (content ?? []).map(
    ({ type, text, uri, resource }) => text ?? resource?.text ?? uri ?? `[${type} left out]`,
  );
  const text = blocks.length > 0 ? blocks.join('\n') : structuredText(structuredContent);
  return sendable(`${isError ? 'The tool failed: ' : ''}${text}`);
}

function structuredText(value: unknown): string {
  return isShallow(value, MAX_RESULT_DEPTH) ? (JSON.stringify(value) ?? '') : '[Data nested too deeply to show]';
}
