import { posix } from 'node:path';
import { z } from 'zod';
import type { TreeFiles } from '../../lib/files.ts';
import { parseJson } from '../report.ts';

const MAX_MANIFEST_BYTES = 1024 * 1024;

/** Like npm, it passes over entries that are not text. */
const texts = z
  .record(z.string(), z.unknown())
  .catch({})
  .transform(
    (record) =>
      new Map(Object.entries(record).flatMap(([key, value]) => (typeof value === 'string' ? [[key, value]] : []))),
  );

const manifestSchema = z.looseObject({
  scripts: texts,
  dependencies: texts,
  devDependencies: texts,
  optionalDependencies: texts,
  peerDependencies: texts,
});
export type Manifest = z.infer<typeof manifestSchema>;
export type Scripts = ReadonlyMap<string, string>;

export const EMPTY_MANIFEST: Manifest = manifestSchema.parse({});
export const DEPENDENCY_KEYS = ['dependencies', 'devDependencies', 'optionalDependencies', 'peerDependencies'] as const;
/** The scripts that `npm install` runs in a checkout. */
export const INSTALL_SCRIPTS = [
  'preinstall',
  'install',
  'postinstall',
  'prepublish',
  'preprepare',
  'prepare',
  'postprepare',
];

/** Null when the text is no JSON object. */
export function parseManifest(text: string): Manifest | null {
  return text.length > MAX_MANIFEST_BYTES ? null : parseJson(manifestSchema, text);
}

/** Null when the file is missing, too large or broken. */
export async function readManifest(files: TreeFiles, path: string = 'package.json'): Promise<Manifest | null> {
  const entry = files.entries.find((file) => file.path === path);
  const bytes = entry && entry.size <= MAX_MANIFEST_BYTES ? await files.read(path) : null;
  return bytes && parseManifest(bytes.toString());
}

export function isManifest(path: string): boolean {
  return posix.basename(path) === 'package.json';
}
