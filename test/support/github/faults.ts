// Ways in which GitHub fails. Pass one to `repo.injectFault`.
import { refusal } from './basics.ts';

/** The first matching write takes effect, but the client still gets a 502. */
export function losesReply(pattern) {
  const fault = ({ route }, proceed) => {
    if (fault.hits || !pattern.test(route)) return undefined;
    proceed();
    fault.hits += 1;
    return refusal(502, 'Server Error');
  };
  return Object.assign(fault, { hits: 0 });
}

/** From the first matching request on, such requests are refused for some seconds. */
export function throttles(pattern, seconds) {
  let until: number | undefined;
  const fault = ({ route }) => {
    if (!pattern.test(route)) return undefined;
    until ??= Date.now() + seconds * 1000;
    if (Date.now() >= until) return undefined;
    fault.hits += 1;
    return refusal(
      403,
      'You have exceeded a secondary rate limit. Please wait a few minutes before you try again.',
      {},
      { 'retry-after': String(seconds) },
    );
  };
  return Object.assign(fault, { hits: 0 });
}
