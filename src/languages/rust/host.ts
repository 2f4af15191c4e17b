import { once } from 'node:events';
import { mkdtemp, readFile, realpath, rm } from 'node:fs/promises';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { parse, stringify } from 'smol-toml';
import { z } from 'zod';
import {
  type Credential,
  PLACEHOLDER,
  type RegistrySettings,
  splitCredential,
} from '../../sandbox/egress/registry-settings.ts';
import { askProgram, type HostPrograms, type HostToolchain, variablesNamed } from '../../sandbox/host-toolchains.ts';
import { findProgram, installationOf, searchPathOf } from '../../sandbox/programs.ts';

export const host: HostToolchain = {
  findPrograms: findRust,
  registryFinders: [findCargoRegistries],
  ignoredImageVariables: ['CARGO_HOME'],
};

const RUST_VARIABLE = /^(?:RUSTUP_HOME|RUSTUP_TOOLCHAIN|PATH|HOME)$/;
const PROGRAMS = ['cargo', 'rustc', 'rustdoc', 'cargo-clippy', 'clippy-driver', 'cargo-fmt', 'rustfmt'];

const MIRROR = 'mirror';
const SOURCES_FILE = 'cargo-sources.toml';

const SPARSE = 'sparse+';
const INDEX_VARIABLE = /^CARGO_REGISTRIES_(\w+)_INDEX$/;
/** These folders of a registry expose the account and its tokens. */
const ACCOUNT_FOLDERS = ['api/v1/me'];

const optionalText = z.string().optional();
const configSchema = z.object({
  source: z.record(z.string(), z.object({ registry: optionalText, 'replace-with': optionalText })).optional(),
  registries: z.record(z.string(), z.object({ index: optionalText, token: optionalText })).optional(),
  http: z.object({ cainfo: optionalText }).optional(),
});

export interface CargoIndex {
  readonly url: URL;
  readonly credentials: readonly Credential[];
}

/** Only sparse indexes, since the others are git repositories. */
export interface CargoSettings {
  /** What replaces the default registry. */
  readonly mirror: CargoIndex | null;
  readonly registries: ReadonlyMap<string, CargoIndex>;
  readonly caFiles: readonly string[];
}

/** The operator's default toolchain itself, and not rustup's proxies, which would try to download another. */
async function findRust(hostEnv: NodeJS.ProcessEnv): Promise<HostPrograms> {
  const sysroot = await sysrootOf(hostEnv);
  const programs: Record<string, string> = {};
  if (!sysroot) return { programs, paths: [] };
  for (const name of PROGRAMS) {
    const program = await findProgram(name, [path.join(sysroot, 'bin')]);
    if (program) programs[name] = program;
  }
  return { programs, paths: installationOf(path.join(sysroot, 'bin/rustc')) };
}

async function sysrootOf(hostEnv: NodeJS.ProcessEnv): Promise<string | null> {
  const rustc = await findProgram('rustc', searchPathOf(hostEnv));
  if (!rustc) return null;
  const env = { ...variablesNamed(RUST_VARIABLE, hostEnv), RUSTUP_AUTO_INSTALL: '0' };
  const sysroot = await askProgram(rustc, ['--print', 'sysroot'], env);
  return sysroot ? realpath(sysroot).catch(() => null) : null;
}

export async function findCargoRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const { cargo } = (await findRust(hostEnv)).programs;
  if (!cargo) return null;
  const settings = await readCargoSettings(hostEnv);
  const main = settings.mirror?.url ?? (await defaultIndex(cargo));
  const named = [...settings.registries.values()];
  const urls = [...(main ? [main] : []), ...named.map(({ url }) => url)];
  return {
    urls,
    credentials: [...named, settings.mirror].flatMap((index) => index?.credentials ?? []),
    samples: urls.map((index) => ({ url: new URL('config.json', index), downloadIn })),
    caFiles: settings.caFiles,
    files: { [SOURCES_FILE]: `${stringify(configFor(settings))}\n` },
    environment: (folder) => ({ REDGREEN_CARGO_SOURCES: path.join(folder, SOURCES_FILE) }),
  };
}

/** Gives each authenticated index a placeholder token, since Cargo demands one and looks it up by address. */
function configFor({ mirror, registries }: CargoSettings): object {
  const isNamed = [...registries.values()].some(({ url }) => url.href === mirror?.url.href);
  const all = mirror && !isNamed ? new Map([[MIRROR, mirror], ...registries]) : registries;
  const entries = [...all].map(([name, { url, credentials }]) => [
    name,
    {
      index: `sparse+${url.href}`,
      ...(credentials.length > 0 && { token: PLACEHOLDER, 'credential-provider': 'cargo:token' }),
    },
  ]);
  const source = mirror && {
    'crates-io': { 'replace-with': MIRROR },
    [MIRROR]: { registry: `sparse+${mirror.url.href}` },
  };
  return { ...(source && { source }), ...(entries.length > 0 && { registries: Object.fromEntries(entries) }) };
}

function downloadIn(page: string): URL | null {
  return URL.parse(/"dl"\s{0,9}:\s{0,9}"([^"{]{1,2000})/.exec(page)?.[1] ?? '');
}

/** Cargo never prints its built-in index, so the host is read from its request to a proxy that forwards nothing. */
async function defaultIndex(cargo: string): Promise<URL | null> {
  const asked: string[] = [];
  const proxy = http.createServer().on('connect', (request, socket) => {
    asked.push(request.url ?? '');
    socket.destroy();
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  const home = await mkdtemp(path.join(tmpdir(), 'redgreen-cargo-'));
  const { port } = proxy.address() as AddressInfo;
  const env = {
    PATH: path.dirname(cargo),
    CARGO_HOME: home,
    CARGO_HTTP_PROXY: `127.0.0.1:${port}`,
    CARGO_NET_RETRY: '0',
  };
  await askProgram(cargo, ['search', 'any'], env);
  proxy.close();
  await rm(home, { recursive: true, force: true });
  return asked[0] ? URL.parse(`https://${asked[0]}/`) : null;
}

export async function readCargoSettings(hostEnv: NodeJS.ProcessEnv): Promise<CargoSettings> {
  const home = hostEnv.CARGO_HOME ?? path.join(hostEnv.HOME ?? '/', '.cargo');
  const [config, secrets] = await Promise.all([readToml(home, 'config'), readToml(home, 'credentials')]);
  const inFile = Object.keys(config.registries ?? {});
  const inVariables = Object.keys(hostEnv)
    .flatMap((name) => INDEX_VARIABLE.exec(name)?.[1] ?? [])
    .filter((key) => !inFile.some((name) => variableKey(name) === key))
    .map((key) => key.toLowerCase().replaceAll('_', '-'));

  const registries = new Map<string, CargoIndex>();
  for (const name of [...inFile, ...inVariables]) {
    const setting = (field: 'index' | 'token'): string | undefined =>
      hostEnv[`CARGO_REGISTRIES_${variableKey(name)}_${field.toUpperCase()}`] ||
      (secrets.registries?.[name]?.[field] ?? config.registries?.[name]?.[field]);
    const index = indexAt(setting('index'), setting('token'));
    if (index) registries.set(name, index);
  }
  const replacement = config.source?.['crates-io']?.['replace-with'] ?? '';
  return {
    mirror: indexAt(config.source?.[replacement]?.registry) ?? registries.get(replacement) ?? null,
    registries,
    caFiles: [hostEnv.CARGO_HTTP_CAINFO ?? config.http?.cainfo ?? []].flat(),
  };
}

function indexAt(address: string | undefined, token?: string): CargoIndex | null {
  const split = address?.trim().startsWith(SPARSE) ? splitCredential(address.trim().slice(SPARSE.length)) : null;
  if (!split) return null;
  // Scope the credential to the parent of /index, since an index keeps its files beside that folder.
  const scope = new URL(split.url.href.replace(/\/index\/?$/, '/'));
  // Cargo sends a token as it is, with no scheme before it.
  const authorization = token?.trim() || split.credentials[0]?.authorization;
  return { url: split.url, credentials: authorization ? [{ scope, authorization, except: ACCOUNT_FOLDERS }] : [] };
}

function variableKey(name: string): string {
  return name.toUpperCase().replaceAll('-', '_');
}

function readToml(home: string, name: string): Promise<z.infer<typeof configSchema>> {
  return readFile(path.join(home, name), 'utf8')
    .catch(() => readFile(path.join(home, `${name}.toml`), 'utf8'))
    .then((text) => configSchema.parse(parse(text.replace(/^\uFEFF/, ''))))
    .catch(() => ({}));
}
