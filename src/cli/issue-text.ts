import { readFile, stat } from 'node:fs/promises';
import { UsageError } from '../domain/usage-error.ts';
import { asSeen } from '../report/frozen-text.ts';

const MAX_ISSUE_BYTES = 100_000;

/** The text of a command's argument or of its `--issue-file`. The first line is the title. */
export async function readIssueText(
  command: string,
  given: string | undefined,
  file: string | undefined,
): Promise<{ title: string; body: string }> {
  if (given !== undefined && file !== undefined) throw new UsageError('Give the text or --issue-file, not both.');
  const raw = file === undefined ? (given ?? '') : await readIssueFile(file);
  if (Buffer.byteLength(raw) > MAX_ISSUE_BYTES) throw tooLong();
  const text = asSeen(raw);
  if (!text) throw new UsageError(`Say what is wrong: redgreen ${command} "<text>", or --issue-file FILE.`);
  const [title = '', ...rest] = text.split('\n');
  return { title, body: rest.join('\n').trim() };
}

async function readIssueFile(file: string): Promise<string> {
  const unreadable = (): never => {
    throw new UsageError(`${file} cannot be read. Give --issue-file a text file.`);
  };
  if ((await stat(file).catch(unreadable)).size > 2 * MAX_ISSUE_BYTES) throw tooLong();
  const bytes = await readFile(file).catch(unreadable);
  const encoding =
    bytes[0] === 0xff && bytes[1] === 0xfe ? 'utf-16le' : bytes[0] === 0xfe && bytes[1] === 0xff ? 'utf-16be' : 'utf-8';
  return new TextDecoder(encoding).decode(bytes);
}

function tooLong(): UsageError {
  return new UsageError(`The text is longer than ${MAX_ISSUE_BYTES / 1000} KB. Cut it down to what shows the fault.`);
}
