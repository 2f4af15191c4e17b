import { z } from 'zod';
import { failureTypeSchema } from '../core/task/test-run.ts';

/** Given by a reporter that saw the error itself. Otherwise the type is read from the message. */
const type = failureTypeSchema.optional();

/** Some runners let a title be a number, an array or any other value. */
export const titleSchema = z.coerce.string().catch('');

/** What a runner said, in the runner's own paths and words. Every report format is read into this. */
export const reportSchema = z.object({
  tests: z.array(
    z.object({
      file: z.string().nullable(),
      /** The enclosing groups, outermost first, and then the test's own title. */
      titles: z.array(titleSchema),
      status: z.enum(['passed', 'failed', 'skipped']),
      message: z.string().default(''),
      type,
    }),
  ),
  loadFailures: z.array(z.object({ file: z.string().nullable(), message: z.string(), type })),
  /** Set when the runner stopped before it had run every test that it was given. */
  isPartial: z.boolean().optional(),
});
export type Report = z.infer<typeof reportSchema>;
export type ReportedTest = Report['tests'][number];

/** For a failed hook that kept no test from running, and so has no test to fail. */
export function hookFailure(file: string | null, groups: readonly string[], message: string): ReportedTest {
  return { file, titles: [...groups, '(hook)'], status: 'failed', message };
}

/** Null unless the text is JSON of that shape. A BOM is allowed. */
export function parseJson<T>(schema: z.ZodType<T>, text: string): T | null {
  try {
    return schema.safeParse(JSON.parse(text.replace(/^\uFEFF/, ''))).data ?? null;
  } catch {
    return null;
  }
}
