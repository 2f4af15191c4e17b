import { isUtf8 } from 'node:buffer';
import { spellingsIn, spellOut } from '../../lib/text.ts';

/** As in git, a NUL among the first 8,000 bytes makes a file binary. */
const BINARY_PROBE_BYTES = 8_000;
const BOM = '\uFEFF';

export interface Encoding {
  /** Every other encoding is read as `latin1`, since it maps each byte to one character and back. */
  readonly charset: 'utf8' | 'utf16le' | 'utf16be' | 'latin1';
  readonly bom: boolean;
}

export interface TextFile {
  /** Without its byte order mark, and with its own line endings. */
  readonly text: string;
  readonly encoding: Encoding;
}

/** Null for a binary file. Otherwise `encode` returns exactly the same bytes. */
export function decode(bytes: Buffer): TextFile | null {
  const charset = charsetOf(bytes);
  if (charset === null) return null;
  const text = charset === 'utf16be' ? Buffer.from(bytes).swap16().toString('utf16le') : bytes.toString(charset);
  const bom = text.startsWith(BOM);
  return { text: bom ? text.slice(1) : text, encoding: { charset, bom } };
}

/** Null when the text contains a character that the encoding lacks. */
export function encode({ text, encoding: { charset, bom } }: TextFile): Buffer | null {
  if (charset === 'latin1' && /[\u0100-\uffff]/.test(text)) return null;
  const fullText = bom ? BOM + text : text;
  return charset === 'utf16be' ? Buffer.from(fullText, 'utf16le').swap16() : Buffer.from(fullText, charset);
}

/**
 * A model sees an invisible character as `<U+200B>`, and writes it that way too. This restores the character,
 * unless the file contains that spelling as text. If the file contains both, the spelling is ambiguous.
 */
export function restoreInvisible(modelText: string, file: string): { text: string } | { problem: string } {
  let text = modelText;
  for (const [spelling, character] of spellingsIn(modelText)) {
    if (!file.includes(spelling)) text = text.replaceAll(spelling, character);
    else if (spellOut(file).split(spelling).length > file.split(spelling).length)
      return { problem: `The file contains ${spelling} both as text and as the character that it names.` };
  }
  return { text };
}

function charsetOf(bytes: Buffer): Encoding['charset'] | null {
  const mark = bytes.length % 2 === 0 ? bytes.toString('hex', 0, 2) : '';
  if (mark === 'fffe') return 'utf16le';
  if (mark === 'feff') return 'utf16be';
  if (bytes.subarray(0, BINARY_PROBE_BYTES).includes(0)) return null;
  return isUtf8(bytes) ? 'utf8' : 'latin1';
}
