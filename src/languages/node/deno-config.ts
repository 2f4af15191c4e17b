import { posix } from 'node:path';
import { parse } from 'jsonc-parser';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';

export const DENO_CONFIGS = ['deno.json', 'deno.jsonc'];
const MAX_CONFIG_CHARS = 200_000;

const taskSchema = z.union([z.string(), z.object({ command: z.string() }).transform((it) => it.command)]).catch('');
const configSchema = z.looseObject({
  tasks: z.record(z.string(), taskSchema).catch({}),
  imports: z.record(z.string(), z.string()).catch({}),
});
export type DenoConfig = z.infer<typeof configSchema>;

export function isDenoConfig(path: string): boolean {
  return DENO_CONFIGS.includes(posix.basename(path));
}

/** A file that is missing or broken reads as an empty one. Deno reports a broken file itself. */
export async function readDenoConfig(files: TreeFiles): Promise<DenoConfig> {
  const bytes = (await files.read('deno.json')) ?? (await files.read('deno.jsonc'));
  return parseDenoConfig(bytes?.toString() ?? '') ?? configSchema.parse({});
}

/** The settings that let an install run scripts. Null if they cannot be read. */
export function scriptSettings(text: string): unknown {
  const config = parseDenoConfig(text);
  return config && { allowScripts: config.allowScripts };
}

export function parseDenoConfig(text: string): DenoConfig | null {
  try {
    return text.length > MAX_CONFIG_CHARS ? null : configSchema.parse(parse(text.replace(/^\uFEFF/, '')) ?? {});
  } catch {
    return null;
  }
}
