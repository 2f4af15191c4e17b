import { execFileSync } from 'node:child_process';
import { createHash } from 'node:crypto';
import { once } from 'node:events';
import { mkdirSync, mkdtempSync, rmSync, writeFileSync } from 'node:fs';
import { createServer } from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';

/** The files of each `name@version`, the latest last. `package.json` holds the manifest's further fields. */
type Releases = Record<string, Record<string, string | object>>;

/** Serves packages on loopback for the tests of a file. Returns the host's variables for a sandbox that uses it. */
export async function useNpmRegistry(releases: Releases): Promise<NodeJS.ProcessEnv> {
  const home = mkdtempSync(path.join(tmpdir(), 'redgreen-registry-'));
  const bodies = new Map<string, Buffer | object>();
  const server = createServer(({ url }, response) => {
    const body = bodies.get(url);
    response.writeHead(body ? 200 : 404).end(Buffer.isBuffer(body) ? body : JSON.stringify(body ?? {}));
  });
  afterAll(() => {
    server.close().closeAllConnections();
    rmSync(home, { recursive: true });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  const origin = `http://127.0.0.1:${(server.address() as AddressInfo).port}`;

  for (const [id, files] of Object.entries(releases)) {
    const [name, version] = id.split('@');
    const manifest = { name, version, ...(files['package.json'] as object) };
    mkdirSync(path.join(home, id, 'package'), { recursive: true });
    for (const [file, text] of Object.entries({ ...files, 'package.json': JSON.stringify(manifest) }))
      writeFileSync(path.join(home, id, 'package', file), text);
    const [address, tarball] = [
      `/${name}/-/${name}-${version}.tgz`,
      execFileSync('tar', ['-czC', path.join(home, id), 'package']),
    ];
    const dist = {
      tarball: origin + address,
      integrity: `sha512-${createHash('sha512').update(tarball).digest('base64')}`,
    };
    const versions = { ...bodies.get(`/${name}`)?.versions, [version]: { ...manifest, dist } };
    bodies.set(address, tarball).set(`/${name}`, { name, 'dist-tags': { latest: version }, versions });
  }
  return { HOME: home, npm_config_registry: `${origin}/`, PIP_INDEX_URL: 'http://127.0.0.1:9/' };
}
