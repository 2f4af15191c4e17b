import os from 'node:os';
import path from 'node:path';

/**
 * Where Redgreen keeps what it can fetch or compute again.
 * @returns {string}
 */
export function cacheFolder() {
  const chosen = process.env.XDG_CACHE_HOME ?? '';
  const usual = path.join(os.homedir(), process.platform === 'darwin' ? 'Library/Caches' : '.cache');
  return path.join(path.isAbsolute(chosen) ? chosen : usual, 'redgreen');
}
