import { readFileSync, statSync } from 'node:fs';
import { UsageError } from '../lib/usage-error.ts';

export const MAX_TEXT_FILE_BYTES = 256 * 1024;

/** Reads one of the operator's small files. Null when there is no such file. Errors refer to it as `name`. */
export function readTextFile(path: string, name: string, maxBytes: number = MAX_TEXT_FILE_BYTES): string | null {
  const bytes = readBytes(path, name, maxBytes);
  return bytes && decodeText(bytes, name);
}

/** Decodes as UTF-8, unless a byte order mark says that it is the UTF-16 that PowerShell writes. */
export function decodeText(bytes: Buffer, name = 'The file'): string {
  const mark = bytes.subarray(0, 2).toString('hex');
  try {
    return new TextDecoder({ fffe: 'utf-16le', feff: 'utf-16be' }[mark] ?? 'utf-8', { fatal: true }).decode(bytes);
  } catch {
    throw new UsageError(`${name} is not UTF-8 text. Save it as UTF-8.`);
  }
}

function readBytes(path: string, name: string, maxBytes: number): Buffer | null {
  try {
    const stats = statSync(path);
    // Treat a folder as no file, because a Python virtual environment is often named .env.
    if (stats.isDirectory()) return null;
    if (stats.size <= maxBytes) return readFileSync(path);
  } catch (error) {
    const { code } = error as NodeJS.ErrnoException;
    if (code === 'ENOENT' || code === 'ENOTDIR') return null;
    throw new UsageError(`${name} cannot be read (${code}). Check the path, and that this user may read it.`);
  }
  throw new UsageError(`${name} is larger than ${maxBytes / 1024} KB. Check that it is the right file.`);
}
