import { readFile, stat } from 'node:fs/promises';
import { MAX_IMAGE_BYTES, MAX_IMAGES, type Unread } from '../core/task/attachment.ts';
import { checkImage } from '../features/vision/images.ts';
import { UsageError } from '../lib/usage-error.ts';
import { whyUnread } from '../messages/attachments.ts';

/** The files of `--image`, by path. A bad one is refused before anything is spent, while its user is there to mend it. */
export async function readImages(given: readonly string[]): Promise<Map<string, Uint8Array>> {
  const paths = [...new Set(given)];
  if (paths.length > MAX_IMAGES) throw new UsageError(`Give --image at most ${MAX_IMAGES} times.`);
  const images = new Map<string, Uint8Array>();
  for (const path of paths) images.set(path, await readImage(path));
  return images;
}

async function readImage(path: string): Promise<Uint8Array> {
  const unreadable = (): never => {
    throw new UsageError(`${path} cannot be read. Give --image an image file.`);
  };
  const refused = (unread: Unread): UsageError => new UsageError(`--image ${path}: ${whyUnread(unread)}`);
  const file = await stat(path).catch(unreadable);
  if (!file.isFile()) unreadable();
  if (file.size > MAX_IMAGE_BYTES) throw refused({ cause: 'too-large' });
  const bytes = await readFile(path).catch(unreadable);
  const checked = await checkImage(bytes);
  if ('unread' in checked) throw refused(checked.unread);
  return bytes;
}
