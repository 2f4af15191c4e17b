import { readFile } from 'node:fs/promises';
import type { Session } from '../../session.ts';
import { quote } from '../../shell-line.ts';

const PRELOADED = ['preload.cjs', 'values.cjs'];

/**
 * Puts a `node` in front of the real one, which preloads the recorder. Setting NODE_OPTIONS would not do: many test
 * scripts set it themselves.
 */
export async function installRecorder(session: Session, folder: string, log: string): Promise<void> {
  for (const name of PRELOADED)
    await session.write(`${folder}/${name}`, await readFile(new URL(name, import.meta.url)));
  const [shim, real] = [`${folder}/node`, `${folder}/real-node`];
  const script = [
    '#!/bin/sh',
    `export REDGREEN_ROOT=${quote(session.root)} REDGREEN_THROWS=${quote(log)}`,
    `export NODE_OPTIONS="$NODE_OPTIONS "${quote(`--require ${JSON.stringify(`${folder}/preload.cjs`)}`)}`,
    `exec ${quote(real)} "$@"`,
  ];
  await session.write(shim, Buffer.from(`${script.join('\n')}\n`));
  await session.execute(`ln -s "$(command -v node)" ${quote(real)} && chmod +x ${quote(shim)}`);
}
