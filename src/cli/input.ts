// Reads the issue text, the images and the files that a command is given.
import { createReadStream } from 'node:fs';
import { readFile, stat } from 'node:fs/promises';
import { buffer } from 'node:stream/consumers';
import { decodeText } from '../config/text-file.ts';
import { MAX_IMAGE_BYTES, MAX_IMAGES, type Unread } from '../core/task/attachment.ts';
import { MAX_FILES } from '../core/task/link.ts';
import { checkImage } from '../features/vision/stage.ts';
import { visible } from '../lib/format.ts';
import { parseMarkdown } from '../lib/markdown.ts';
import { UsageError } from '../lib/usage-error.ts';
import { whyUnread } from '../messages/attachments.ts';
import { asSeen } from '../messages/visible-text.ts';

const MAX_ISSUE_BYTES = 100_000;
/** A file in UTF-16 takes twice as many bytes. */
const MAX_FILE_BYTES = 2 * MAX_ISSUE_BYTES;

/** Reads the issue from a command's argument or from its `--issue-file`. The first line is the title. */
export async function readIssueText(
  command: string,
  argument: string | undefined,
  file: string | undefined,
): Promise<{ title: string; body: string }> {
  if (argument !== undefined && file !== undefined) throw new UsageError('Give the text or --issue-file, not both.');
  const rawText = file === undefined ? (argument ?? '') : await readIssueFile(file);
  if (Buffer.byteLength(rawText) > MAX_ISSUE_BYTES) throw tooLong();
  // A title is plain text. A first line that opens a comment or a code block is not a title, and belongs to what follows.
  const { source, tree } = parseMarkdown(rawText.trim());
  const startsWithBlock = ['html', 'code'].includes(tree.children[0]?.type ?? '');
  const [first = '', ...rest] = (startsWithBlock ? asSeen(source) : source).split('\n');
  const [title, body] = [visible(first).trim(), startsWithBlock ? rest.join('\n').trim() : asSeen(rest.join('\n'))];
  if (!title && !body) throw new UsageError(`Say what is wrong: redgreen ${command} "<text>", or --issue-file FILE.`);
  return { title, body };
}

/** Reads up to the size limit instead of checking the size first, because the file may be a pipe. */
async function readIssueFile(file: string): Promise<string> {
  const bytes = await buffer(createReadStream(file, { end: MAX_FILE_BYTES })).catch(() => {
    throw new UsageError(`${file} cannot be read. Give --issue-file a text file.`);
  });
  if (bytes.length > MAX_FILE_BYTES) throw tooLong();
  return decodeText(bytes);
}

function tooLong(): UsageError {
  return new UsageError(`The text is longer than ${MAX_ISSUE_BYTES / 1000} KB. Cut it down to what shows the problem.`);
}

interface FileOption {
  readonly flag: string;
  /** What the option takes, for a message. */
  readonly takes: string;
  readonly maxFiles: number;
  /** Returns why the task could not read the file, if it could not. */
  check(path: string, bytes: Uint8Array): Promise<Unread | undefined>;
}

export function readImages(paths: readonly string[]): Promise<Map<string, Uint8Array>> {
  return readFiles(paths, {
    flag: '--image',
    takes: 'an image file',
    maxFiles: MAX_IMAGES,
    check: async (_, bytes) => {
      const checked = await checkImage(bytes);
      return 'unread' in checked ? checked.unread : undefined;
    },
  });
}

export function readAttached(paths: readonly string[]): Promise<Map<string, Uint8Array>> {
  return readFiles(paths, {
    flag: '--attach',
    takes: 'a text or zip file',
    maxFiles: MAX_FILES,
    check: async (path, bytes) => {
      const { partsOf } = await import('../stages/links/files.ts');
      // The parts that were read come first.
      const [first] = partsOf(path, bytes, []);
      return first && 'unread' in first ? first.unread : undefined;
    },
  });
}

/** A bad file is refused before anything is spent, while the user can still fix it. */
async function readFiles(givenPaths: readonly string[], option: FileOption): Promise<Map<string, Uint8Array>> {
  const paths = [...new Set(givenPaths)];
  if (paths.length > option.maxFiles) throw new UsageError(`Give ${option.flag} at most ${option.maxFiles} times.`);
  const files = new Map<string, Uint8Array>();
  for (const path of paths) files.set(path, await readChecked(path, option));
  return files;
}

async function readChecked(path: string, { flag, takes, check }: FileOption): Promise<Uint8Array> {
  const unreadable = (): never => {
    throw new UsageError(`${path} cannot be read. Give ${flag} ${takes}.`);
  };
  const refused = (unread: Unread): UsageError => new UsageError(`${flag} ${path}: ${whyUnread(unread)}`);
  const file = await stat(path).catch(unreadable);
  if (!file.isFile()) unreadable();
  if (file.size > MAX_IMAGE_BYTES) throw refused({ cause: 'too-large' });
  const bytes = await readFile(path).catch(unreadable);
  const unread = await check(path, bytes);
  if (unread) throw refused(unread);
  return bytes;
}
