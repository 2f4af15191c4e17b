import { realpath } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { type RegistrySettings, splitCredential } from '../../sandbox/egress/registry-settings.ts';
import { askProgram, type HostPrograms, type HostToolchain, variablesNamed } from '../../sandbox/host-toolchains.ts';
import { findProgram, searchPathOf } from '../../sandbox/programs.ts';

export const host: HostToolchain = {
  findPrograms: findGo,
  registryFinders: [findGoRegistries],
  ignoredImageVariables: ['GOPATH'],
};

const GO_VARIABLE = /^(?:GO[A-Z]+|PATH|HOME|XDG_CONFIG_HOME)$/;

const SETTINGS = ['GOPROXY', 'GOSUMDB', 'GOPRIVATE', 'GONOPROXY', 'GONOSUMDB'];

/** Reads settings with the operator's `go env`, which may be a version manager's shim. Returns null if it fails. */
async function askGo(hostEnv: NodeJS.ProcessEnv, names: readonly string[]): Promise<Record<string, string> | null> {
  const go = await findProgram('go', searchPathOf(hostEnv));
  if (!go) return null;
  const env = { ...variablesNamed(GO_VARIABLE, hostEnv), GOTOOLCHAIN: 'local' };
  return askProgram(go, ['env', '-json', ...names], env)
    .then((printed) => z.record(z.string(), z.string()).parse(JSON.parse(printed ?? '')))
    .catch(() => null);
}

async function findGo(hostEnv: NodeJS.ProcessEnv): Promise<HostPrograms> {
  const named = (await askGo(hostEnv, ['GOROOT']))?.GOROOT;
  const root = named && (await realpath(named).catch(() => null));
  if (!root) return { programs: {}, paths: [] };
  return { programs: { go: path.join(root, 'bin/go'), gofmt: path.join(root, 'bin/gofmt') }, paths: [root] };
}

export async function findGoRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const settings = await askGo(hostEnv, SETTINGS);
  if (!settings) return null;
  const { GOPROXY = '', GOSUMDB = '' } = settings;
  // The checksum database is a name, then maybe `+key`, then maybe a URL.
  const [database = '', address = database.split('+', 1)[0] ?? ''] = GOSUMDB.trim().split(/\s+/);
  const registries = [...GOPROXY.split(/[,|]/), address].flatMap((entry) => registryOf(entry) ?? []);
  const environment = {
    ...settings,
    GOPROXY: GOPROXY.replace(/[^,|]+/g, withoutCredential),
    GOSUMDB: GOSUMDB.replace(/\S+$/, (last) => (last.includes('://') ? withoutCredential(last) : last)),
    GOTOOLCHAIN: 'local',
  };
  return {
    urls: registries.map(({ url }) => url),
    credentials: registries.flatMap(({ credentials }) => credentials),
    caFiles: [],
    files: {},
    environment: () => environment,
  };
}

/** Returns null for `direct`, `off` and folders. */
function registryOf(entry: string): ReturnType<typeof splitCredential> {
  const text = entry.trim();
  return /[.:]/.test(text) ? splitCredential(text.includes('://') ? text : `https://${text}`) : null;
}

function withoutCredential(entry: string): string {
  return registryOf(entry)?.url.href ?? (entry.trim() === 'direct' ? 'direct' : 'off');
}
