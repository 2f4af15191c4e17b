import { createHash } from 'node:crypto';
import { settingsSchema } from '../../src/core/task/settings.ts';
import { detectProject } from '../../src/languages/detect.ts';
import type { TreeFiles } from '../../src/lib/files.ts';
import type { SandboxProvider } from '../../src/sandbox/types.ts';

export type Files = Record<string, string>;

export function treeOf(files: Files): TreeFiles {
  const read = async (path: string) => (files[path] === undefined ? null : Buffer.from(files[path]));
  return {
    entries: Object.entries(files).map(([path, text]) => ({
      path,
      blob: createHash('sha1').update(text).digest('hex'),
      size: Buffer.byteLength(text),
    })),
    read,
    async *readMany(wanted) {
      for (const file of wanted) yield { file, bytes: Buffer.from(files[file.path] ?? '') };
    },
  };
}

export function manifest(content: object): Files {
  return { 'package.json': JSON.stringify(content) };
}

export function projectOf(files: Files, settings: object = {}) {
  return detectProject(treeOf(files), settingsSchema.parse(settings));
}

/** The project, and a sandbox with its files in the checkout. */
export async function checkOut(sandboxes: SandboxProvider, files: Files, settings: object = {}) {
  const sandbox = await sandboxes.open(new AbortController().signal);
  const write = async (more: Files) => {
    for (const [path, stdin] of Object.entries(more)) {
      const argv = ['sh', '-c', 'mkdir -p "$(dirname "$1")" && cat >"$1"', 'sh', path];
      await sandbox.run({ argv, stdin, timeoutMs: 60_000 });
    }
  };
  await write(files);
  return { sandbox, write, project: await projectOf(files, settings) };
}
