import { stripVTControlCharacters } from 'node:util';
import { z } from 'zod';
import { endOfObject, parseJson } from '../../agent/model/json.ts';
import { shorten } from '../../lib/text.ts';

/** Models dress the word in bold and the object in a fence. */
const OPENING = /REPORT[*`]{0,3}:[\s*`]{0,20}(?:json\s{0,5})?(?=\{)/g;
const MAX_REPORT_LENGTH = 100_000;
const [MAX_TITLE_LENGTH, MAX_SUMMARY_LENGTH] = [72, 1500];

const fitted = (length: number): z.ZodType<string, string> =>
  z.string().transform((text) => shorten(text.trim(), length));

/** Sending a report back costs a whole run, so what can be mended here is. */
const lenient = z.looseObject({
  status: z.string().trim().toLowerCase().default('done'),
  title: fitted(MAX_TITLE_LENGTH),
  summary: fitted(MAX_SUMMARY_LENGTH),
});

export type Report<T> = { readonly result: T } | { readonly problem: string };

export function hasReport(output: string): boolean {
  return stripVTControlCharacters(output).search(OPENING) !== -1;
}

/** The last report in what an agent printed. Null when it gave none. */
export function readReport<T>(output: string, schema: z.ZodType<T>): Report<T> | null {
  const text = stripVTControlCharacters(output);
  const opening = [...text.matchAll(OPENING)].at(-1);
  if (!opening) return null;
  const start = opening.index + opening[0].length;
  const rest = text.slice(start, start + MAX_REPORT_LENGTH);
  // An agent may print more after its model's last word.
  const given = parseJson(rest.slice(0, Math.max(0, endOfObject(rest, 0))));
  return given === undefined ? { problem: 'Your report is not valid JSON.' } : checkReport(given, schema);
}

export function checkReport<T>(given: unknown, schema: z.ZodType<T>): Report<T> {
  const mended = lenient.safeParse(given);
  const parsed = mended.success ? schema.safeParse(mended.data) : mended;
  return parsed.success
    ? { result: parsed.data }
    : { problem: `Your report does not fit the schema.\n${shorten(z.prettifyError(parsed.error), 2000)}` };
}
