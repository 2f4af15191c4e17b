// A package is built in a folder with a long name, the placeholder, and lists the files that mention it.
import path from 'node:path';

/** Linux before 5.1 reads no more of a script's first line. */
const MAX_SHEBANG_BYTES = 127;

/** In Latin-1 every byte is one character, so any content survives being edited as a string. */
function bytesOf(text: string): string {
  return Buffer.from(text).toString('latin1');
}

export function relocateText(content: Buffer, placeholder: string, prefix: string): Buffer {
  const [before, after] = [bytesOf(placeholder), bytesOf(prefix)];
  const text = content.toString('latin1').replace(/^#! ?(\S+).*/, (line, program: string) => {
    const fits = line.length - before.length + after.length <= MAX_SHEBANG_BYTES && !/\s/.test(prefix);
    return fits || !program.startsWith(before) ? line : `#!/usr/bin/env ${path.basename(program)}`;
  });
  return Buffer.from(text.split(before).join(after), 'latin1');
}

/** Edits in place. Each C string keeps its length, by being padded with zero bytes. */
export function relocateBinary(content: Buffer, placeholder: string, prefix: string): Buffer {
  const [before, after] = [bytesOf(placeholder), bytesOf(prefix)];
  if (after.length > before.length) {
    throw new RangeError(`it needs a path of at most ${before.length} bytes, so AGENT_DATA_DIR is too long`);
  }
  for (let start = content.indexOf(placeholder); start >= 0; ) {
    const terminator = content.indexOf(0, start);
    const end = terminator < 0 ? content.length : terminator;
    const text = content.toString('latin1', start, end).split(before).join(after);
    content.fill(0, start, end).write(text, start, 'latin1');
    start = content.indexOf(placeholder, end);
  }
  return content;
}
