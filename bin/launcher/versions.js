/** The first Node with `using` declarations and `AsyncDisposableStack`, which the source relies on. */
export const NODE_MAJOR = 24;
/** A release of it that npm has for every platform. */
export const NODE_RELEASE = '24.18.1';

/**
 * @param {string} version such as `20.20.2` or `v24.1.0`
 * @returns {boolean}
 */
export function isSupported(version) {
  return Number.parseInt(version.replace(/^v/, ''), 10) >= NODE_MAJOR;
}
