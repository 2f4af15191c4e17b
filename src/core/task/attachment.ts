import { z } from 'zod';

/** GitHub accepts no larger image, and no larger file is downloaded either. */
export const MAX_IMAGE_BYTES = 10 * 1024 * 1024;
export const MAX_IMAGE_SIDE = 8_000;
export const MAX_IMAGE_PIXELS = 25_000_000;
/** How many images one run of the vision stage fetches. Each costs a conversation. */
export const MAX_IMAGES = 8;

/** Why an attachment or a link was not read. */
export const unreadSchema = z.discriminatedUnion('cause', [
  z.object({
    cause: z.enum([
      /** Its address, or a redirect from it, is not a GitHub attachment address. */
      'elsewhere',
      /** The host downloads nothing, as in a terminal. */
      'offline',
      /** GitHub refused an attached file, as it does with all those of a private repository. */
      'file',
      'missing',
      'unreachable',
      'not-image',
      'too-large',
      'too-many-pixels',
      'too-many',
      'too-many-links',
      'not-text',
      'empty',
      'large-source',
      'large-zip',
      'bad-zip',
      'nested',
      'too-many-entries',
      'other-repository',
      /** It was written or edited after the request. */
      'edited',
    ]),
  }),
  z.object({ cause: z.literal('blind'), model: z.string() }),
  z.object({ cause: z.literal('undescribed'), reason: z.string() }),
]);
export type Unread = z.infer<typeof unreadSchema>;

/** An image that a task's text names. Its bytes are never stored. */
export const attachmentSchema = z.object({
  /** The URL as written in the text, or the path of a file given on the command line. */
  address: z.string(),
  description: z.string().nullable(),
  unread: unreadSchema.nullable(),
});
export type Attachment = z.infer<typeof attachmentSchema>;

export type Download = { readonly bytes: Uint8Array } | { readonly unread: Unread };

export function isUntried({ description, unread }: Attachment): boolean {
  return description === null && unread === null;
}

export function isFile(address: string): boolean {
  return FILE_PATH.test(URL.parse(address)?.pathname ?? '');
}

/** GitHub's paths for an uploaded image or video: today's, the earlier one, and Enterprise Server's. */
export const ASSET_PATH =
  /^\/(?:user-attachments\/assets|[\w.-]+\/[\w.-]+\/assets\/\d+|(?:storage\/)?user\/\d+\/files)\/[\da-f-]{36}$/i;
/** GitHub's paths for any other upload. */
export const FILE_PATH = /^\/(?:user-attachments|[\w.-]+\/[\w.-]+)\/files\/\d+\/[^/]+$/i;
/** The hosts on which github.com serves images under their file names. */
export const IMAGE_HOSTS: readonly string[] = [
  'user-images.githubusercontent.com',
  'private-user-images.githubusercontent.com',
];
