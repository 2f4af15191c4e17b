import { posix } from 'node:path';
import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { endOfObject, parseJson } from '../../agent/model/json.ts';
import type { StageContext } from '../../core/runner/stage.ts';
import { shorten } from '../../lib/text.ts';
import type { EditWorkspace } from '../../stages/shared/edit-workspace.ts';

/** Allows a bold `REPORT` and a code fence around the JSON, which models often add. */
const REPORT_START = /REPORT[*`]{0,3}:[\s*`]{0,20}(?:json\s{0,5})?(?=\{)/g;
export const MAX_REPORT_LENGTH = 100_000;
const [MAX_TITLE_LENGTH, MAX_SUMMARY_LENGTH] = [72, 1500];
/** How long a chain of new files that import each other is followed. */
const MAX_IMPORT_DEPTH = 4;
const IMPORT = /^\+\s*(?:(?:pub )?mod|import|from|use|source|\.|#include)\s|\b(?:from|require\w*|import)[\s(]{0,3}["']/;

const shortenedTo = (length: number): z.ZodType<string, string> =>
  z.string().transform((text) => shorten(text.trim(), length));

/** Sending a report back costs a whole run, so small mistakes are corrected here. */
const lenientSchema = z.looseObject({
  status: z.string().trim().toLowerCase().default('done'),
  title: shortenedTo(MAX_TITLE_LENGTH),
  summary: shortenedTo(MAX_SUMMARY_LENGTH),
});

export type Report<T> = { readonly result: T } | { readonly problem: string };

export function hasReport(output: string): boolean {
  return stripVTControlCharacters(output).search(REPORT_START) !== -1;
}

/**
 * Returns the report of the first text that has a readable one, or null when none has any. An agent may wrap, escape or
 * leave out its model's words when it prints them, so pass those words as well as its output.
 */
export function readReport<T>(texts: readonly string[], schema: z.ZodType<T>): Report<T> | null {
  const reports = texts.flatMap((text) => lastReportIn(text, schema) ?? []);
  return reports.find((report) => 'result' in report) ?? reports.at(-1) ?? null;
}

function lastReportIn<T>(output: string, schema: z.ZodType<T>): Report<T> | null {
  const text = stripVTControlCharacters(output);
  const opening = [...text.matchAll(REPORT_START)].at(-1);
  if (!opening) return null;
  const start = opening.index + opening[0].length;
  const rest = text.slice(start, start + MAX_REPORT_LENGTH);
  // Parse only to the end of the object, since an agent may print more after the report.
  const rawReport = parseJson(rest.slice(0, Math.max(0, endOfObject(rest, 0))));
  return rawReport === undefined ? { problem: 'Your report is not valid JSON.' } : checkReport(rawReport, schema);
}

export function checkReport<T>(rawReport: unknown, schema: z.ZodType<T>): Report<T> {
  const normalized = lenientSchema.safeParse(rawReport);
  const parsed = normalized.success ? schema.safeParse(normalized.data) : normalized;
  return parsed.success
    ? { result: parsed.data }
    : { problem: `Your report does not fit the schema.\n${shorten(z.prettifyError(parsed.error), 2000)}` };
}

/**
 * Finds the new files of an agent that gave no report: the source files that its edits import. Other new files count
 * as scratch files, and hidden ones as the agent's own data.
 */
export async function importedNewFiles({ mirror }: StageContext, workspace: EditWorkspace): Promise<string[]> {
  const needed: string[] = [];
  for (let round = 0; round < MAX_IMPORT_DEPTH; round++) {
    const collected = await workspace.collectChanges(needed);
    if ('problem' in collected) break;
    const lines = (await mirror.trees.diff(workspace.checkout.tree, collected.tree)).split('\n');
    const imports = lines.filter((line) => line.startsWith('+') && IMPORT.test(line));
    const words = new Set(imports.flatMap((line) => line.split(/[^\p{L}\p{N}_-]+/u)));
    const found = (await workspace.forgotten(collected.tree)).filter(
      (path) => words.has(posix.parse(path).name) && workspace.project.isSource(path) && !/(^|\/)\./.test(path),
    );
    if (found.length === 0) break;
    needed.push(...found);
  }
  return needed;
}
