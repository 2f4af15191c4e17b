import { readFile } from 'node:fs/promises';
import type { TextFiles } from './session.ts';

/** Reads scripts that Redgreen brings into a sandbox, such as a test runner's reporter. */
export async function readScripts(folder: URL, names: readonly string[]): Promise<TextFiles> {
  const read = async (name: string): Promise<[string, string]> => [name, await readFile(new URL(name, folder), 'utf8')];
  return Object.fromEntries(await Promise.all(names.map(read)));
}
