import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { askProgram, variablesNamed } from './ask-program.ts';
import { findProgram, searchPathOf, type Toolchain } from './programs.ts';

const GO_VARIABLE = /^(?:GO[A-Z]+|PATH|HOME|XDG_CONFIG_HOME)$/;

/** Settings as the operator's `go` sees them, also through a version manager's shim. Null where no Go works. */
export async function askGo(
  hostEnv: NodeJS.ProcessEnv,
  names: readonly string[],
): Promise<Record<string, string> | null> {
  const go = await findProgram('go', searchPathOf(hostEnv));
  if (!go) return null;
  const env = { ...variablesNamed(GO_VARIABLE, hostEnv), GOTOOLCHAIN: 'local' };
  return askProgram(go, ['env', '-json', ...names], env)
    .then((printed) => z.record(z.string(), z.string()).parse(JSON.parse(printed ?? '')))
    .catch(() => null);
}

export async function findGo(hostEnv: NodeJS.ProcessEnv): Promise<Toolchain> {
  const named = (await askGo(hostEnv, ['GOROOT']))?.GOROOT;
  const root = named && (await realpath(named).catch(() => null));
  if (!root) return { programs: {}, paths: [] };
  return { programs: { go: path.join(root, 'bin/go'), gofmt: path.join(root, 'bin/gofmt') }, paths: [root] };
}
