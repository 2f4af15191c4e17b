import path from 'node:path';
import { cacheFolder } from './cache.js';
import { cachedNode, fetchNode } from './fetch-node.js';
import { endLike, runProgram } from './programs.js';
import { isSupported, NODE_MAJOR } from './versions.js';

const RELAUNCHED = 'REDGREEN_RELAUNCHED';
const EXIT_WRONG_SETTINGS = 2;

/**
 * Returns only on a supported Node. On an older one it runs the same command line on a fetched Node,
 * and ends as that ends. Whatever is imported before this call must work on Node 20.
 * @returns {Promise<void>}
 */
export async function moveToSupportedNode() {
  if (isSupported(process.versions.node)) return followLauncher();
  const cache = cacheFolder();
  const bin = cachedNode(cache) ?? fetchOrExplain(cache);
  const env = { ...process.env, PATH: [bin, process.env.PATH].filter(Boolean).join(path.delimiter), [RELAUNCHED]: '1' };
  const command = [path.join(bin, 'node'), ...process.execArgv, ...process.argv.slice(1)];
  endLike(await runProgram(command, { env, stdio: ['inherit', 'inherit', 'inherit', 'ipc'] }));
}

/**
 * @param {string} cache
 * @returns {string}
 */
function fetchOrExplain(cache) {
  console.error(
    `Node ${process.versions.node} is too old for Redgreen. Fetching Node ${NODE_MAJOR}, once, into ${cache}`,
  );
  try {
    return fetchNode(cache);
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    console.error(`Could not fetch Node. Install Node ${NODE_MAJOR} or later and try again.`);
    process.exit(EXIT_WRONG_SETTINGS);
  }
}

/**
 * SIGKILL cannot be passed on. Without this, killing the launcher would leave a server holding its port and data.
 * @returns {void}
 */
function followLauncher() {
  if (!process.env[RELAUNCHED]) return;
  delete process.env[RELAUNCHED];
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
}
