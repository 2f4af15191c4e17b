import {
  type Attachment,
  MAX_IMAGE_BYTES,
  MAX_IMAGE_PIXELS,
  MAX_IMAGE_SIDE,
  MAX_IMAGES,
  type Unread,
} from '../core/task/attachment.ts';
import { MAX_FILES, MAX_REFERENCES, ZIP_LIMITS } from '../core/task/link.ts';
import type { State } from '../core/task/state.ts';
import { cutBytes } from '../lib/format.ts';
import { bullets, code, phrase } from './safe-markdown.ts';

const MAX_NAME_BYTES = 200;
const MAX_LISTED_ATTACHMENTS = 20;

const REASONS: Record<Exclude<Unread['cause'], 'blind' | 'undescribed'>, string> = {
  elsewhere: "It is not on GitHub's attachment hosts. Upload it to GitHub instead.",
  offline: 'The command line downloads nothing. Save it, and pass it to `redgreen fix` with `--attach` or `--image`.',
  file: 'It is gone, or the repository is private, where no App can download attached files. Paste the text that matters.',
  missing: 'It does not exist on GitHub, or the App cannot access it.',
  unreachable: 'Downloading it from GitHub failed.',
  'not-image': 'It is not a PNG, JPEG, GIF or WebP image.',
  'too-large': `It is larger than ${MAX_IMAGE_BYTES / 2 ** 20} MB. Crop it, or cut it down to what shows the problem.`,
  'too-many-pixels': `It is over ${MAX_IMAGE_SIDE} pixels on a side, or ${MAX_IMAGE_PIXELS / 1e6} megapixels. Crop it.`,
  'too-many': `Only ${MAX_IMAGES} images are fetched at a time.`,
  'too-many-links': `Only ${MAX_FILES} files and ${MAX_REFERENCES} references are fetched at a time.`,
  'not-text': 'It is not a text file or a zip file of text files. Paste the text that matters.',
  empty: 'There is no text in it.',
  'large-source': 'The file is larger than 1 MB. Paste the lines that matter.',
  'large-zip': `A zip file may have ${ZIP_LIMITS.bytes / 2 ** 20} MB and ${ZIP_LIMITS.entries} entries, and unpack to ${ZIP_LIMITS.unpackedBytes / 2 ** 20} MB. Attach the files that matter.`,
  'bad-zip': 'The zip file is damaged or encrypted. Attach the files that matter.',
  nested: 'A zip file inside another is not opened. Attach it by itself.',
  'too-many-entries': `Only ${ZIP_LIMITS.shownEntries} files of a zip file are read. Attach it by itself if it matters.`,
  'other-repository': "Only this repository's issues, commits and files are read. Paste the text that matters.",
  edited: 'It was written or edited after the request. Check it, and ask again.',
};

export function whyUnread(unread: Unread | null): string {
  if (unread === null) return 'The stage that reads it did not finish.';
  if (unread.cause === 'undescribed') return `It could not be described. ${phrase(unread.reason)}`;
  if (unread.cause !== 'blind') return REASONS[unread.cause];
  return `The model ${code(unread.model)} cannot see images. The operator can name one that does in \`AGENT_MODEL_VISION\`.`;
}

/** Leaves out the query string, which can contain a signature. */
export function attachmentName({ address }: Pick<Attachment, 'address'>): string {
  return cutBytes(address.split('?', 1)[0] ?? '', MAX_NAME_BYTES);
}

type UnreadItem = Pick<Attachment, 'address' | 'unread'>;

/** Lists the images, files and references that were not read, each once its stage has run. */
export function unreadAttachments({ attachments, links, done }: State): UnreadItem[] {
  const images = 'vision' in done ? attachments.filter(({ description }) => description === null) : [];
  const linked = ('links' in done ? links : []).flatMap(({ address, parts }): UnreadItem[] =>
    parts === null
      ? [{ address, unread: null }]
      : parts.flatMap((part) => ('unread' in part ? { address: part.name, unread: part.unread } : [])),
  );
  return [...images, ...linked];
}

export function unreadNotice(state: State): string | null {
  const entries = unreadAttachments(state).map((each) => `${code(attachmentName(each))}: ${whyUnread(each.unread)}`);
  return entries.length > 0
    ? `Attachments and links that were not read:\n${bullets(entries, MAX_LISTED_ATTACHMENTS)}`
    : null;
}
