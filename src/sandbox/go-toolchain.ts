import { execFile } from 'node:child_process';
import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { findProgram, searchPathOf, type Toolchain } from './programs.ts';

const ASK_GO_TIMEOUT_MS = 30_000;
const GO_VARIABLE = /^(?:GO[A-Z]+|PATH|HOME|XDG_CONFIG_HOME)$/;

/** Settings as the operator's `go` sees them, also through a version manager's shim. Null where no Go works. */
export async function askGo(
  hostEnv: NodeJS.ProcessEnv,
  names: readonly string[],
): Promise<Record<string, string> | null> {
  const go = await findProgram('go', searchPathOf(hostEnv));
  if (!go) return null;
  const known = Object.fromEntries(Object.entries(hostEnv).filter(([name]) => GO_VARIABLE.test(name)));
  const options = { env: { ...known, GOTOOLCHAIN: 'local' }, cwd: '/', timeout: ASK_GO_TIMEOUT_MS };
  return promisify(execFile)(go, ['env', '-json', ...names], options)
    .then(({ stdout }) => z.record(z.string(), z.string()).parse(JSON.parse(stdout)))
    .catch(() => null);
}

export async function findGo(hostEnv: NodeJS.ProcessEnv): Promise<Toolchain> {
  const named = (await askGo(hostEnv, ['GOROOT']))?.GOROOT;
  const root = named && (await realpath(named).catch(() => null));
  if (!root) return { programs: {}, paths: [] };
  return { programs: { go: path.join(root, 'bin/go'), gofmt: path.join(root, 'bin/gofmt') }, paths: [root] };
}
