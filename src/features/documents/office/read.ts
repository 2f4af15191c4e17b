import type { Contents, OfficeFormat } from '../../../core/task/document.ts';

const MAX_FILE_MEGABYTES = 2;

export type Opened = (Contents & { readonly text: string }) | { readonly problem: string };

/** Opens an Office file, whoever wrote it, and gives its text. A problem reads as the end of a sentence. */
export async function openDocument(format: OfficeFormat, bytes: Uint8Array): Promise<Opened> {
  if (bytes.length > MAX_FILE_MEGABYTES * 2 ** 20) return { problem: `it is larger than ${MAX_FILE_MEGABYTES} MB` };
  const [{ transcribe }, { Unreadable }] = await Promise.all([import('./transcribe.ts'), import('./archive.ts')]);
  try {
    const { lines, sections } = transcribe(format, bytes);
    // A NUL would make git take the text for binary.
    const text = `${lines.join('\n').replaceAll('\0', '').trim()}\n`;
    return { text, sections, words: text.split(/\s+/).filter((word) => /[\p{L}\p{N}]/u.test(word)).length };
  } catch (error) {
    if (error instanceof Unreadable) return { problem: error.message };
    throw error;
  }
}
