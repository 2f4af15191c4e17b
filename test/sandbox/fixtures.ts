import { once } from 'node:events';
import { mkdtempSync, realpathSync } from 'node:fs';
import { readdir, readFile } from 'node:fs/promises';
import http from 'node:http';
import type { AddressInfo } from 'node:net';
import { tmpdir } from 'node:os';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { removeTree } from '../../src/sandbox/host-files.ts';

/** Creates new folders, which are removed after the file's tests. */
export function useFolders() {
  const root = realpathSync(mkdtempSync(path.join(tmpdir(), 'redgreen-test-')));
  afterAll(() => removeTree(root));
  return () => mkdtempSync(path.join(root, 'folder-'));
}

/** Starts loopback servers, which are closed after the file's tests. */
export function useServers() {
  const servers: http.Server[] = [];
  afterAll(() => {
    for (const server of servers) server.close().closeAllConnections();
  });
  return async (handler: http.RequestListener = (_request, response) => response.end('hello')) => {
    const requests: http.IncomingMessage[] = [];
    const server = http.createServer(handler).on('request', (request) => requests.push(request));
    servers.push(server);
    await once(server.listen(0, '127.0.0.1'), 'listening');
    const { port } = server.address() as AddressInfo;
    return { server, requests, port, authority: `127.0.0.1:${port}`, url: `http://127.0.0.1:${port}/` };
  };
}

/** A `sleep` that would end by itself, and that can be told from every other process on the machine. */
export function sleeper() {
  const seconds = (100 + Math.random()).toFixed(9);
  const count = async (matches: (commandLine: string) => boolean) => {
    const pids = (await readdir('/proc')).filter((name) => /^\d+$/.test(name));
    const lines = await Promise.all(pids.map((pid) => readFile(`/proc/${pid}/cmdline`, 'utf8').catch(() => '')));
    return lines.filter(matches).length;
  };
  return {
    command: `sleep ${seconds}`,
    /** The sleep, and whatever was started to run it. */
    survivors: () => count((line) => line.includes(seconds)),
    started: () => until(async () => (await count((line) => line === `sleep\0${seconds}\0`)) > 0),
  };
}

export async function until(condition: () => Promise<boolean>) {
  for (const deadline = Date.now() + 60_000; Date.now() < deadline; ) {
    if (await condition()) return;
    await sleep(20);
  }
  throw new Error('The condition never came true');
}
