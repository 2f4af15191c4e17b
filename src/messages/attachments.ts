import {
  type Attachment,
  MAX_IMAGE_BYTES,
  MAX_IMAGE_PIXELS,
  MAX_IMAGE_SIDE,
  MAX_IMAGES,
  type Unread,
} from '../core/task/attachment.ts';
import type { State } from '../core/task/state.ts';
import { cutBytes } from '../lib/format.ts';
import { bullets, code, phrase } from './safe-markdown.ts';

const MAX_NAME_BYTES = 200;
const MAX_LISTED_ATTACHMENTS = 20;

const REASONS: Record<Exclude<Unread['cause'], 'blind' | 'undescribed'>, string> = {
  elsewhere: "It is not on GitHub's attachment hosts. Upload it to GitHub instead.",
  offline: 'The command line does not download attachments. Save it, and pass it to `redgreen fix --image`.',
  file: 'Only images are read. Paste the text that matters.',
  missing: 'It does not exist on GitHub, or the App cannot access it.',
  unreachable: 'Downloading it from GitHub failed.',
  'not-image': 'It is not a PNG, JPEG, GIF or WebP image.',
  'too-large': `It is larger than ${MAX_IMAGE_BYTES / 2 ** 20} MB. Crop it.`,
  'too-many-pixels': `It is over ${MAX_IMAGE_SIDE} pixels on a side, or ${MAX_IMAGE_PIXELS / 1e6} megapixels. Crop it.`,
  'too-many': `Only ${MAX_IMAGES} images are fetched at a time.`,
};

export function whyUnread(unread: Unread | null): string {
  if (unread === null) return 'The vision stage did not finish.';
  if (unread.cause === 'undescribed') return `It could not be described. ${phrase(unread.reason)}`;
  if (unread.cause !== 'blind') return REASONS[unread.cause];
  return `The model ${code(unread.model)} cannot see images. The operator can name one that does in \`AGENT_MODEL_VISION\`.`;
}

/** Leaves out the query string, which can contain a signature. */
export function attachmentName({ address }: Attachment): string {
  return cutBytes(address.split('?', 1)[0] ?? '', MAX_NAME_BYTES);
}

/** Empty until the vision stage has run. */
export function unreadAttachments({ attachments, done }: State): Attachment[] {
  return 'vision' in done ? attachments.filter(({ description }) => description === null) : [];
}

export function unreadNotice(state: State): string | null {
  const entries = unreadAttachments(state).map((each) => `${code(attachmentName(each))}: ${whyUnread(each.unread)}`);
  return entries.length > 0 ? `Attachments that were not read:\n${bullets(entries, MAX_LISTED_ATTACHMENTS)}` : null;
}
