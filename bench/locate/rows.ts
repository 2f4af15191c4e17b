import { createHash } from 'node:crypto';
import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';

const rowSchema = z.object({
  id: z.string(),
  repo: z.string(),
  ecosystem: z.enum(['pypi', 'npm', 'crates', 'go', 'maven']),
  package: z.string().regex(/^[\w@][\w@./:-]*$/),
  version: z.string().regex(/^\w[\w.+-]*$/),
  title: z.string(),
  body: z.string(),
  gold_files: z.array(z.string()),
  gold_symbols: z.array(z.string()),
});

/** A real issue, a release that still has its bug, and the files that the real fix changed. */
export type Row = z.infer<typeof rowSchema>;

export async function readRows(dir: string, set: string): Promise<Row[]> {
  const lines = (await readFile(path.join(dir, `${set}.jsonl`), 'utf8')).split('\n').filter((line) => line.trim());
  return lines.map((line) => rowSchema.parse(JSON.parse(line)));
}

/** The ranking's weights were chosen on one half of the rows only. */
export function halfOf({ id }: Row): 'tuned' | 'held out' {
  return createHash('sha256').update(id).digest().readUInt8() % 2 === 0 ? 'tuned' : 'held out';
}

/** The folder name under which the baseline looks for a row's release. */
export function releaseName(row: Row): string {
  return `${row.package.replace(/[/:]/g, '+')}@${row.version}`;
}
