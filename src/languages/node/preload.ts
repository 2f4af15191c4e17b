import { readScripts } from '../scripts.ts';
import type { Session, TextFiles } from '../session.ts';
import { quote } from '../shell-line.ts';

/** Reads files from one of the folders beside this module. */
export function scriptsIn(folder: string, names: readonly string[]): Promise<TextFiles> {
  return readScripts(new URL(`${folder}/`, import.meta.url), names);
}

export async function copyScripts(session: Session, from: string, names: readonly string[], to: string): Promise<void> {
  await session.writeInto(to, await scriptsIn(from, names));
}

/**
 * Puts a `node` into the folder, which runs `prelude` and then starts the real one with the folder's `preload.cjs`.
 * Setting NODE_OPTIONS would not do: many test scripts set it themselves.
 */
export async function installPreload(session: Session, folder: string, prelude: string): Promise<void> {
  const [shim, real, preload] = [`${folder}/node`, `${folder}/real-node`, `${folder}/preload.cjs`];
  // Before Node 12, quotes mean nothing in NODE_OPTIONS.
  const option = `--require ${/[\s"\\]/.test(preload) ? JSON.stringify(preload) : preload}`;
  const script = [
    '#!/bin/sh',
    prelude,
    `export NODE_OPTIONS="\${NODE_OPTIONS:+$NODE_OPTIONS }"${quote(option)}`,
    `exec ${quote(real)} "$@"`,
  ];
  await session.write(shim, Buffer.from(`${script.join('\n')}\n`));
  await session.execute(`ln -s "$(command -v node)" ${quote(real)} && chmod +x ${quote(shim)}`);
}
