import type { Requirement, RuntimeName } from '../../core/task/runtimes.ts';

export type Statement = Omit<Requirement, 'file'>;

/** Reads what one kind of file says about versions. It throws if the file is malformed. */
export type Reader = (text: string) => Statement[];

/** Returns nothing unless the version is text or a number. */
export function states(kind: Statement['kind'], runtime: RuntimeName | undefined, version: unknown): Statement[] {
  const text = typeof version === 'string' || typeof version === 'number' ? String(version).trim() : '';
  return runtime && text ? [{ runtime, kind, version: text }] : [];
}

/** Returns the value at a path of keys in parsed JSON or TOML. */
export function at(data: unknown, ...keys: readonly string[]): unknown {
  return keys.reduce((value, key) => Reflect.get(Object(value), key), data);
}

/** Returns the first group of every match. */
export function captured(text: string, pattern: RegExp): string[] {
  return [...text.matchAll(pattern)].flatMap((match) => match[1] ?? []);
}
