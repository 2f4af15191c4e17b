import { parseArgs } from 'node:util';
import { z } from 'zod';
import { UsageError } from '../../src/lib/usage-error.ts';

const whole = (min: number, max: number, fallback: number): z.ZodType<number> => {
  const error = `a whole number from ${min} to ${max}`;
  const digits = z.string().trim().regex(/^\d+$/, { error });
  return digits.transform(Number).pipe(z.number({ error }).min(min, { error }).max(max, { error })).default(fallback);
};

const optionsSchema = z.object({
  issues: whole(1, 2000, 200),
  repositories: whole(1, 200, 20),
  workers: whole(1, 10, 3),
  seed: whole(0, 2 ** 32 - 1, 1),
  /** The percentage of calls to GitHub and to the model that fail. */
  failing: whole(1, 50, 5),
  /** The milliseconds for which GitHub does not know a new token, ref or record. */
  lag: whole(100, 20_000, 3000),
  /** Seconds from one kill or restart to the next. */
  every: whole(1, 600, 15),
  /** The time limit. */
  minutes: whole(1, 240, 20),
});
export type Options = z.infer<typeof optionsSchema>;

const NAMES = Object.keys(optionsSchema.shape);

export function readOptions(args: string[]): Options {
  const result = optionsSchema.safeParse(readFlags(args));
  if (result.success) return result.data;
  throw new UsageError(result.error.issues.map(({ path, message }) => `--${path.join()} takes ${message}.`).join('\n'));
}

function readFlags(args: string[]): unknown {
  try {
    return parseArgs({ args, options: Object.fromEntries(NAMES.map((name) => [name, { type: 'string' }])) }).values;
  } catch (error) {
    const usage = NAMES.map((name) => `[--${name} N]`).join(' ');
    throw new UsageError(`${error instanceof Error ? error.message : error}\nUsage: npm run drill -- ${usage}`);
  }
}
