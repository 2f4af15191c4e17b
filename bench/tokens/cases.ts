import fs from 'node:fs';
import { z } from 'zod';

const caseSchema = z.object({
  name: z.string(),
  repository: z.string(),
  /** The commit with the real fix. A run starts from its parent. */
  fix: z.string(),
  title: z.string(),
  body: z.string(),
});
export type Case = z.infer<typeof caseSchema>;

/** Real bugs. A model wrote each report from the fix, naming the symptom and not the place. */
export const CASES: readonly Case[] = z
  .array(caseSchema)
  .parse(JSON.parse(fs.readFileSync(new URL('cases.json', import.meta.url), 'utf8')));
