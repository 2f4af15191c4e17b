import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import util from 'node:util';

const PROXY_VARIABLE = /^(https?|no)_proxy$/i;
const SERVER_ARGUMENTS = ['serve', 'worker', 'selftest', 'move-database', '--server'];

/**
 * The settings file of a command line. Only a server reads `.env`, since elsewhere that is another project's file.
 * @param {string[]} args
 * @returns {string}
 */
export function settingsFileOf(args) {
  if (args.some((arg) => SERVER_ARGUMENTS.includes(arg))) return path.resolve('.env');
  const chosen = process.env.XDG_CONFIG_HOME ?? '';
  return path.join(path.isAbsolute(chosen) ? chosen : path.join(os.homedir(), '.config'), 'redgreen', 'env');
}

/**
 * The environment for a download that comes before Redgreen can start. The settings file adds the proxy and the
 * certificate authority where the environment has none.
 * @param {string} file
 * @returns {NodeJS.ProcessEnv}
 */
export function downloadEnvironment(file) {
  const env = { ...process.env };
  const text = fs.existsSync(file) ? fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '') : '';
  // Node has `parseEnv` from 20.12 on.
  for (const [name, value] of Object.entries(util.parseEnv?.(text) ?? {})) {
    if (!value || process.env[name.toUpperCase()] || process.env[name.toLowerCase()]) continue;
    if (PROXY_VARIABLE.test(name)) env[name] = value;
    if (name === 'NODE_EXTRA_CA_CERTS') env[name] = path.resolve(path.dirname(file), value.replace(/^~/, os.homedir()));
  }
  return env;
}
