import { z } from 'zod';

export const severitySchema = z.enum(['critical', 'high', 'medium', 'low']);
export type Severity = z.infer<typeof severitySchema>;

export const findingSchema = z.object({
  severity: severitySchema,
  category: z.string(),
  path: z.string().nullable(),
  line: z.number().int().nullable(),
  title: z.string(),
  detail: z.string(),
});
export type Finding = z.infer<typeof findingSchema>;
