import { once } from 'node:events';
import { mkdtemp, rm } from 'node:fs/promises';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { stringify } from 'smol-toml';
import { askProgram } from '../ask-program.ts';
import { findRust } from '../rust-toolchain.ts';
import { type CargoSettings, readCargoSettings } from './cargo-settings.ts';
import { PLACEHOLDER } from './credentials.ts';
import type { RegistrySettings } from './registry-settings.ts';

const MIRROR = 'mirror';
const SOURCES_FILE = 'cargo-sources.toml';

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

/** Cargo wants a token of its own for an index that says that it needs one, and finds it by the index's address. */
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

/** Cargo prints its built-in index nowhere, but names it to a proxy. This one lets nothing through. */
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
