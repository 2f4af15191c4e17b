export const OLDEST_SUPPORTED = '22.20';
export const FETCHED_MAJOR = 24;
/** A release that npm has for every platform. */
export const FETCHED_RELEASE = '24.18.1';

/**
 * Node 23 is left out: it ended its life before gaining what 22.20 has.
 * @param {string} version such as `20.20.2` or `v24.1.0`
 * @returns {boolean}
 */
export function isSupported(version) {
  const [major = 0, minor = 0] = version.trim().replace(/^v/, '').split('.').map(Number);
  return major >= 24 || (major === 22 && minor >= 20);
}
