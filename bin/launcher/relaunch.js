import path from 'node:path';
import { cachedNode, cacheFolder, fetchNode, isSupported, NODE_MAJOR, NODE_MINOR } from './fetch-node.js';
import { downloadEnvironment } from './network.js';
import { endLike, runProgram } from './programs.js';

const RELAUNCHED = 'REDGREEN_RELAUNCHED';
const USAGE_EXIT_CODE = 2;

/**
 * Returns only on a supported Node. On an older one it runs the same command line on a fetched Node,
 * and exits as that does. Whatever is imported before this call must work on Node 20.
 * @param {string} settingsFile which may name the proxy for that fetch
 * @returns {Promise<void>}
 */
export async function moveToSupportedNode(settingsFile) {
  if (isSupported(process.versions.node)) return exitWithLauncher();
  const bin = cachedNode() ?? fetchOrExit(settingsFile);
  const env = { ...process.env, PATH: [bin, process.env.PATH].filter(Boolean).join(path.delimiter), [RELAUNCHED]: '1' };
  const command = [path.join(bin, 'node'), ...process.execArgv, ...process.argv.slice(1)];
  endLike(await runProgram(command, { env, stdio: ['inherit', 'inherit', 'inherit', 'ipc'] }));
}

/**
 * @param {string} settingsFile
 * @returns {string}
 */
function fetchOrExit(settingsFile) {
  console.error(
    `Node ${process.versions.node} is too old for Redgreen. Fetching Node ${NODE_MAJOR}, once, into ${cacheFolder()}`,
  );
  try {
    return fetchNode(downloadEnvironment(settingsFile));
  } catch (error) {
    console.error(error instanceof Error ? error.message : error);
    console.error(`Could not fetch Node. Install Node ${NODE_MAJOR}.${NODE_MINOR} or later and try again.`);
    process.exit(USAGE_EXIT_CODE);
  }
}

/**
 * SIGKILL cannot be forwarded. Without this, killing the launcher would leave a server holding its port and data.
 * @returns {void}
 */
function exitWithLauncher() {
  if (!process.env[RELAUNCHED]) return;
  delete process.env[RELAUNCHED];
  process.once('disconnect', () => process.kill(process.pid, 'SIGTERM'));
  process.channel?.unref();
}
