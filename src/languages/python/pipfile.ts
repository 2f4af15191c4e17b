import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import { parseJson } from '../test-run.ts';
import { dependencyTableSchema, requirementsOf } from './poetry.ts';
import { parseToml, readText } from './pyproject.ts';
import { normalName } from './requirements.ts';

const MARKER_KEY = /^(?:sys_platform|os_name|platform_\w+|python_(?:full_)?version)$/;

/** Pipenv's tables are Poetry's, but for the names of a few keys, and markers that are keys of their own. */
function asPoetry(entry: unknown): unknown {
  if (typeof entry !== 'object' || entry === null) return entry;
  const { ref, file, markers, ...rest }: Record<string, unknown> = { ...entry };
  const conditions = Object.entries(rest).flatMap(([key, value]) => (MARKER_KEY.test(key) ? `${key} ${value}` : []));
  const place = typeof file === 'string' && { [file.includes('://') ? 'url' : 'path']: file };
  return { ...rest, ...place, rev: ref, markers: [markers ?? [], conditions].flat().join(' and ') };
}

const packages = z
  .record(z.string(), z.unknown().transform(asPoetry))
  .catch({})
  .transform((table) => requirementsOf(dependencyTableSchema.parse(table)));
const pipfileSchema = z.object({
  packages,
  'dev-packages': packages,
  'test-packages': packages,
  tests: packages,
  scripts: z.record(z.string(), z.string().catch('')).catch({}),
});
const lockSchema = z.object({ default: packages, develop: packages });

export interface Pipfile {
  /** For the code and its tests, in pip's syntax. */
  readonly requirements: readonly string[];
  readonly scripts: ReadonlyMap<string, string>;
}

export async function readPipfile(files: TreeFiles): Promise<Pipfile> {
  return parsePipfile(await readText(files, 'Pipfile'));
}

export function parsePipfile(toml: string): Pipfile {
  const { scripts, ...tables } = pipfileSchema.parse(parseToml(toml));
  return { requirements: Object.values(tables).flat(), scripts: new Map(Object.entries(scripts)) };
}

/** Everything in `Pipfile.lock`, in pip's syntax. */
export function lockedByPipenv(json: string): string[] {
  return Object.values(parseJson(lockSchema, json) ?? {}).flat();
}

/** `name==version` for each package. Where the two tables differ, Pipenv installs the version in `default`. */
export function pipenvPins(json: string): string[] {
  const found = lockedByPipenv(json).map((line) => /^([\w.-]+)(?:\[.*?\])?==([\w.!]+)(?: |$)/.exec(line) ?? []);
  const pins = found.flatMap(([, name, version]) => (name ? [[normalName(name), version] as const] : []));
  return [...new Map(pins.reverse())].map((pin) => pin.join('=='));
}
