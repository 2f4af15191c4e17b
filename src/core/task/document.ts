import { z } from 'zod';

const FORMATS = ['docx', 'xlsx', 'pptx'] as const;
export type OfficeFormat = (typeof FORMATS)[number];

/** Null for any other file. */
export function officeFormatOf(path: string): OfficeFormat | null {
  return FORMATS.find((format) => path.toLowerCase().endsWith(`.${format}`)) ?? null;
}

/** What Redgreen found when it opened an Office file. */
const contentsSchema = z.object({
  /** Headings, sheets or slides, according to the format. */
  sections: z.number(),
  words: z.number(),
});
export type Contents = z.infer<typeof contentsSchema>;

/** The evidence for a document task: the added or altered Office files, all of which Redgreen could reopen. */
export const readBackSchema = z.object({
  files: z.array(contentsSchema.extend({ path: z.string(), replaces: z.boolean() })),
  /** Nothing else differs from the base commit, so there is nothing to test. */
  isAlone: z.boolean(),
});
export type ReadBack = z.infer<typeof readBackSchema>;
