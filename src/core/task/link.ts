// The attached files, issues, commits and permalinks that a task's text points to.
import { z } from 'zod';
import { type Unread, unreadSchema } from './attachment.ts';

/** How many files, and how many references, one run of the links stage fetches. */
export const MAX_FILES = 5;
export const MAX_REFERENCES = 8;
export const ZIP_LIMITS = { bytes: 2 ** 20, entries: 200, unpackedBytes: 5 * 2 ** 20, shownEntries: 10 } as const;
/** How many characters of one text are kept. */
export const MAX_KEPT_LENGTH = 8_000;

const excerptSchema = z.object({
  name: z.string(),
  text: z.string(),
  /** A log is shortened to its errors and its end, and any other text to its start. */
  isLog: z.boolean(),
});
export type Excerpt = z.infer<typeof excerptSchema>;

/** A zip file has a part for each entry. Any other link has at most one. */
const partSchema = z.union([excerptSchema, z.object({ name: z.string(), unread: unreadSchema })]);
export type Part = z.infer<typeof partSchema>;

export const linkSchema = z.object({
  type: z.enum(['file', 'reference']),
  /** As written in the text, or the path of a file given on the command line. */
  address: z.string(),
  /** Null until it has been tried. Empty if it adds nothing, as when it is the task's own issue. */
  parts: z.array(partSchema).nullable(),
  /** Someone without write access wrote or edited what it leads to. */
  fromOutsider: z.boolean(),
});
export type Link = z.infer<typeof linkSchema>;

/** What a host finds at a reference. Null when there is nothing to show and nothing to report. */
export type Referenced =
  { readonly name: string; readonly text: string; readonly fromOutsider: boolean } | { readonly unread: Unread } | null;

export function excerptsOf(links: readonly Link[]): Excerpt[] {
  return links.flatMap(({ parts }) => parts ?? []).filter((part) => 'text' in part);
}
