import type { ZodType } from 'zod';

/** Told of a record that is passed over. */
export type Warn = (message: string) => void;

/** What was learned is a help and no need, so a record that does not parse is skipped with a warning. */
export function readRecord<T>(schema: ZodType<T>, text: string, name: string, warn: Warn): T | null {
  try {
    return schema.parse(JSON.parse(text));
  } catch {
    warn(`The record of ${name} is damaged, and was skipped.`);
    return null;
  }
}
