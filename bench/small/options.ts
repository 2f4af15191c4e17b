import { parseArgs } from 'node:util';
import { z } from 'zod';
import { modelModeSchema } from '../../src/config/models-file.ts';
import { CASES } from './cases.ts';

const NAMES = CASES.map(({ name }) => name);

export const USAGE = `Usage: npm run bench -- small [--minutes N] [--tokens N] [--mode MODE]... [--case NAME]...
The limits are for each task. Modes: ${modelModeSchema.options.join(', ')}. Cases: ${NAMES.join(', ')}.`;

const optionsSchema = z.object({
  minutes: z.coerce.number().positive().max(600).default(5),
  tokens: z.coerce.number().int().positive().default(60_000),
  mode: z.array(modelModeSchema).default(modelModeSchema.options),
  case: z.array(z.enum(NAMES)).default(NAMES),
});
export type Options = z.infer<typeof optionsSchema>;

/** Null for arguments that `USAGE` does not allow. */
export function readOptions(args: string[]): Options | null {
  const [one, many] = [{ type: 'string' }, { type: 'string', multiple: true }] as const;
  try {
    const { values } = parseArgs({ args, options: { minutes: one, tokens: one, mode: many, case: many } });
    return optionsSchema.parse(values);
  } catch {
    return null;
  }
}
