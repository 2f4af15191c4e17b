import { z } from 'zod';
import type { TestRun } from '../core/task/test-run.ts';
import { portable } from './output.ts';
import type { Capture } from './project.ts';
import { parseJson } from './test-run.ts';

const MAX_THROWS = 2000;
const MAX_FAILURES = 50;

/** Repairs split surrogate pairs, because a recorder may truncate mid-character and model endpoints reject that. */
const textSchema = z
  .string()
  .max(1000)
  .transform((it) => it.toWellFormed());
const throwSchema = z.object({
  /** The first line of the error's message. */
  error: textSchema,
  frames: z
    .array(
      z.object({
        path: textSchema,
        line: z.int(),
        function: textSchema,
        code: textSchema,
        variables: z.array(z.object({ name: textSchema, value: textSchema })).max(50),
      }),
    )
    .max(10),
});
type Throw = z.infer<typeof throwSchema>;

/**
 * Picks, for each failure of a run, the throw that caused it. The log has a line of JSON for every throw, those that
 * were caught or expected too. The code under test could write to it, so it is read like any outside data.
 */
export function capturesOf(run: TestRun, log: string, root: string): Capture[] {
  const throws = log.split('\n', MAX_THROWS).flatMap((line) => parseJson(throwSchema, line) ?? []);
  const unclaimed = new Set(throws.map((it) => ({ ...it, error: portable(it.error, root).trim() })));
  return failuresOf(run)
    .slice(0, MAX_FAILURES)
    .flatMap(({ test, message }) => {
      const candidates = [...unclaimed].filter(({ error }) => error !== '' && message.includes(error));
      const cause = candidates.toSorted((a, b) => sharedFrames(b, message) - sharedFrames(a, message))[0];
      if (!cause) return [];
      unclaimed.delete(cause);
      return [{ test, ...cause }];
    });
}

function failuresOf({
  level,
  exitCode,
  tests,
  loadFailures,
  command,
  output,
}: TestRun): { test: string; message: string }[] {
  if (level === 'suite') return exitCode === 0 ? [] : [{ test: command, message: output }];
  return [
    ...tests.flatMap(({ name, failure }) => (failure ? [{ test: name, message: failure.message }] : [])),
    ...loadFailures.map(({ file, message }) => ({ test: file ?? command, message })),
  ];
}

function sharedFrames({ frames }: Throw, stack: string): number {
  return frames.filter(({ path, line }) => stack.includes(`${path}:${line}:`)).length;
}
