import type { z } from 'zod';
import { UsageError } from '../../../lib/usage-error.ts';

const MAX_ROWS = 50_000;
const MAX_NAMED_FAULTS = 5;

/**
 * Parses a JSON array, one JSON object, or JSON Lines. The content decides which, since `Dataset.to_json` writes lines
 * whatever the file is called. An error names the faulty rows and fields, and never quotes them.
 */
export function parseRows<Row extends { readonly instance_id: string }>(
  text: string,
  schema: z.ZodType<Row>,
  { file, remedy }: { readonly file: string; readonly remedy: string },
): Row[] {
  const values = valuesOf(text);
  if (values.length > MAX_ROWS) throw new UsageError(`${file} has more than ${MAX_ROWS} rows. Split it.`);
  const rows = new Map<string, Row>();
  const faults: string[] = [];
  for (const { place, value } of values) {
    const { data, error } = schema.safeParse(value);
    const [issue] = error?.issues ?? [];
    if (value === undefined) faults.push(`${place}: This is not valid JSON.`);
    else if (!data) faults.push(`${place}: ${issue?.path.join('.') || 'The row'}: ${issue?.message}.`);
    else if (rows.has(data.instance_id)) faults.push(`${place}: An earlier row has the same instance_id.`);
    else rows.set(data.instance_id, data);
  }
  if (faults.length === 0) return [...rows.values()];
  const named = faults.slice(0, MAX_NAMED_FAULTS).map((fault) => `${file}, ${fault}`);
  const rest = faults.length > named.length ? [`And ${faults.length - named.length} more.`] : [];
  throw new UsageError([...named, ...rest, remedy].join('\n'));
}

function valuesOf(text: string): { place: string; value: unknown }[] {
  const whole = parseJson(text);
  if (whole !== undefined) return [whole].flat().map((value, index) => ({ place: `row ${index + 1}`, value }));
  if (text.trimStart().startsWith('[')) return [{ place: 'the array', value: undefined }];
  return text
    .split(/\r\n?|\n/)
    .flatMap((line, index) => (line.trim() ? { place: `line ${index + 1}`, value: parseJson(line) } : []));
}

/** Undefined if the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}
