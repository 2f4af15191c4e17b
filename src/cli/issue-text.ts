import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { decodeText } from '../config/text-file.ts';
import { parseMarkdown } from '../lib/markdown.ts';
import { UsageError } from '../lib/usage-error.ts';
import { asSeen } from '../messages/frozen-text.ts';
import { visible } from '../messages/text.ts';

const MAX_ISSUE_BYTES = 100_000;
/** Room for that much in UTF-16. */
const MAX_FILE_BYTES = 2 * MAX_ISSUE_BYTES;

/** The text of a command's argument or of its `--issue-file`. The first line is the title. */
export async function readIssueText(
  command: string,
  given: string | undefined,
  file: string | undefined,
): Promise<{ title: string; body: string }> {
  if (given !== undefined && file !== undefined) throw new UsageError('Give the text or --issue-file, not both.');
  const raw = file === undefined ? (given ?? '') : await readIssueFile(file);
  if (Buffer.byteLength(raw) > MAX_ISSUE_BYTES) throw tooLong();
  // A title is plain text. A first line that opens a comment or a code block is no title, and belongs to what follows.
  const { source, tree } = parseMarkdown(raw.trim());
  const startsWithBlock = ['html', 'code'].includes(tree.children[0]?.type ?? '');
  const [first = '', ...rest] = (startsWithBlock ? asSeen(source) : source).split('\n');
  const [title, body] = [visible(first).trim(), startsWithBlock ? rest.join('\n').trim() : asSeen(rest.join('\n'))];
  if (!title && !body) throw new UsageError(`Say what is wrong: redgreen ${command} "<text>", or --issue-file FILE.`);
  return { title, body };
}

/** The file may be a pipe, whose size shows only as it is read. */
async function readIssueFile(file: string): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: MAX_FILE_BYTES })).catch(() => {
    throw new UsageError(`${file} cannot be read. Give --issue-file a text file.`);
  });
  if (bytes.length > MAX_FILE_BYTES) throw tooLong();
  return decodeText(bytes);
}

function tooLong(): UsageError {
  return new UsageError(`The text is longer than ${MAX_ISSUE_BYTES / 1000} KB. Cut it down to what shows the fault.`);
}
