import { execFile } from 'node:child_process';
import { once } from 'node:events';
import { mkdtemp, readFile, rm } from 'node:fs/promises';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { promisify } from 'node:util';
import { parse, stringify } from 'smol-toml';
import { z } from 'zod';
import { findRust } from '../rust-toolchain.ts';
import { splitCredential } from './credentials.ts';
import type { RegistrySettings } from './registry-settings.ts';

const ASK_CARGO_TIMEOUT_MS = 30_000;
const SOURCES_FILE = 'cargo-sources.toml';
const optionalText = z.string().optional();
const configSchema = z.object({
  source: z.record(z.string(), z.object({ registry: optionalText, 'replace-with': optionalText })).optional(),
  registries: z.record(z.string(), z.object({ index: optionalText })).optional(),
  http: z.object({ cainfo: optionalText }).optional(),
});

export async function findCargoRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const { cargo } = (await findRust(hostEnv)).programs;
  if (!cargo) return null;
  const config = await readConfig(hostEnv.CARGO_HOME ?? path.join(hostEnv.HOME ?? '/', '.cargo'));
  const name = config.source?.['crates-io']?.['replace-with'] ?? '';
  const address = config.source?.[name]?.registry ?? config.registries?.[name]?.index ?? '';
  const mirror = address.startsWith('sparse+') ? splitCredential(address.slice('sparse+'.length)) : null;
  const index = mirror?.url ?? (await defaultIndex(cargo));
  if (!index) return null;
  const source = { 'crates-io': { 'replace-with': 'mirror' }, mirror: { registry: `sparse+${index.href}` } };
  return {
    urls: [index],
    credentials: mirror?.credentials ?? [],
    sample: { url: new URL('config.json', index), downloadIn },
    caFiles: [hostEnv.CARGO_HTTP_CAINFO ?? config.http?.cainfo ?? []].flat(),
    files: { [SOURCES_FILE]: mirror ? `${stringify({ source })}\n` : '' },
    environment: (folder) => ({ REDGREEN_CARGO_SOURCES: path.join(folder, SOURCES_FILE) }),
  };
}

function readConfig(home: string): Promise<z.infer<typeof configSchema>> {
  return readFile(path.join(home, 'config'), 'utf8')
    .catch(() => readFile(path.join(home, 'config.toml'), 'utf8'))
    .then((text) => configSchema.parse(parse(text.replace(/^\uFEFF/, ''))))
    .catch(() => ({}));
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
  await promisify(execFile)(cargo, ['search', 'any'], { env, cwd: '/', timeout: ASK_CARGO_TIMEOUT_MS }).catch(
    () => null,
  );
  proxy.close();
  await rm(home, { recursive: true, force: true });
  return asked[0] ? URL.parse(`https://${asked[0]}/`) : null;
}
