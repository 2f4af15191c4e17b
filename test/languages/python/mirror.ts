import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { createServer } from 'node:http';
import { findPipRegistries } from '../../../src/languages/python/host.ts';
import { removeDir, tempDir, writeFiles } from '../../support/shell.ts';

/** A package that only the mirror has, as source alone. */
export const UNBUILT = 'unbuilt';

/** An operator's mirror on loopback, in front of this machine's own index. It serves the files itself. */
export function useMirror() {
  const mirror = { url: '' };
  const files = new Map();
  let [index, archive] = [];
  const answer = async (path) => {
    if (path === `/simple/${UNBUILT}/`) return `<a href="/${UNBUILT}-1.tar.gz">${UNBUILT}-1.tar.gz</a>`;
    if (path === `/${UNBUILT}-1.tar.gz`) return archive;
    if (files.has(path)) return Buffer.from(await (await fetch(files.get(path))).arrayBuffer());
    if (!path.startsWith('/simple/')) return null;
    const page = await fetch(index + path.slice('/simple'.length), { headers: { accept: 'text/html' } });
    if (!page.ok) return null;
    return (await page.text()).replace(/href="([^"#]+)/g, (_, link) => {
      const { href, pathname } = new URL(link, page.url);
      files.set(pathname, href).set(`${pathname}.metadata`, `${href}.metadata`);
      return `href="${pathname}`;
    });
  };
  const server = createServer(async ({ url }, response) => {
    const body = await answer(url);
    const type = typeof body === 'string' ? 'text/html' : 'application/octet-stream';
    response.writeHead(body ? 200 : 404, { 'content-type': type }).end(body ?? '');
  });
  beforeAll(async () => {
    index = (await findPipRegistries(process.env)).urls[0].href.replace(/\/$/, '');
    const dir = tempDir('redgreen-sdist-');
    writeFiles(dir, { [`${UNBUILT}-1/setup.py`]: 'raise SystemExit("it was built")\n' });
    archive = execFileSync('tar', ['-czf', '-', '-C', dir, `${UNBUILT}-1`]);
    removeDir(dir);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    mirror.url = `http://127.0.0.1:${server.address().port}/simple`;
  });
  afterAll(() => server.close().closeAllConnections());
  return mirror;
}
