import { z } from 'zod';
import { headAndTail, oneLine, visible } from '../../../lib/format.ts';
import { UsageError } from '../../../lib/usage-error.ts';
import type { ReplayCase } from '../types.ts';
import { parseRows } from './rows.ts';

const MAX_STATEMENT_BYTES = 100_000;
const MAX_TITLE_LENGTH = 256;

function field(pattern: RegExp, expected: string): z.ZodString {
  return z.string(`Expected ${expected}`).trim().regex(pattern, `Expected ${expected}`);
}

/** The harness names a folder and a container after it. */
export const instanceIdSchema = field(/^\w[\w.-]{0,199}$/, 'up to 200 letters, digits, dots, hyphens or underscores');

/** All other fields are dropped here, among them the real fix, the hints and the names of the hidden tests. */
const instanceSchema = z.object({
  instance_id: instanceIdSchema,
  repo: field(/^\w[\w-]{0,99}\/\.?[\w-][\w.-]{0,99}$/, 'OWNER/NAME'),
  base_commit: field(/^[0-9a-f]{40}$/i, "a commit's 40 hexadecimal digits").toLowerCase(),
  problem_statement: field(/\S/, "the issue's text"),
  /** It is read only after the task has ended, and only for the names of its files. */
  test_patch: z.string().nullish(),
});

/** A task in SWE-bench's format. */
export type Instance = z.infer<typeof instanceSchema>;

export function parseInstances(text: string, file: string): Instance[] {
  const remedy =
    'Give --tasks JSON or JSON Lines with instance_id, repo, base_commit and problem_statement in each row.';
  const instances = parseRows(text, instanceSchema, { file, remedy });
  if (instances.length === 0) throw new UsageError(`${file} holds no task. ${remedy}`);
  return instances;
}

/** Keeps the order of the file. No ids means every instance. */
export function chooseInstances(instances: readonly Instance[], ids: readonly string[]): readonly Instance[] {
  const known = new Set(instances.map(({ instance_id }) => instance_id));
  const unknown = ids.find((id) => !known.has(id));
  if (unknown !== undefined)
    throw new UsageError(`No task has the id "${oneLine(unknown)}". List them with --dry-run.`);
  return ids.length > 0 ? instances.filter(({ instance_id }) => ids.includes(instance_id)) : instances;
}

/** A statement is a title and then a body. It is not read as Markdown, which would hide output such as `<Model: 1>`. */
export function issueOf({ problem_statement }: Instance): ReplayCase['issue'] {
  const text = visible(headAndTail(problem_statement, MAX_STATEMENT_BYTES));
  const [firstLine = ''] = text.split('\n', 1);
  const title = firstLine.slice(0, MAX_TITLE_LENGTH).toWellFormed();
  return { title: title.trim(), body: (title === firstLine ? text.slice(title.length) : text).trim(), labels: [] };
}
