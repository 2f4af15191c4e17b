import type { ModelImage } from '../../agent/model/types.ts';
import { MAX_IMAGE_BYTES, MAX_IMAGE_PIXELS, MAX_IMAGE_SIDE, type Unread } from '../../core/task/attachment.ts';

/** What model endpoints take. */
const FORMATS: readonly string[] = ['png', 'jpeg', 'gif', 'webp'];

/** Judges by the header alone, never by a name or a declared type. No pixel is decoded on this machine. */
export async function checkImage(bytes: Uint8Array): Promise<{ image: ModelImage } | { unread: Unread }> {
  if (bytes.length > MAX_IMAGE_BYTES) return { unread: { cause: 'too-large' } };
  const { imageDimensionsFromData } = await import('image-dimensions');
  const { type = '', width = 0, height = 0 } = imageDimensionsFromData(bytes) ?? {};
  if (!FORMATS.includes(type) || width * height === 0) return { unread: { cause: 'not-image' } };
  if (Math.max(width, height) > MAX_IMAGE_SIDE || width * height > MAX_IMAGE_PIXELS) {
    return { unread: { cause: 'too-many-pixels' } };
  }
  return { image: { mediaType: `image/${type}`, base64: Buffer.from(bytes).toString('base64') } };
}
