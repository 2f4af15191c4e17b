const UUID = /[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}/i;
const LONG_RUN = /[A-Za-z\d]{16,}/g;
const CHARACTER_KINDS = /[a-z]+|[A-Z][a-z]+|[A-Z]+|\d+/g;
/** Words, even run together, change between capitals, small letters and digits less often than this. */
const RANDOM_PIECES_PER_CHARACTER = 0.3;

/**
 * A token in a path cannot be kept from commands: a registry repeats its address in answers of any format, and lockfiles
 * record it. Nor can it be told from a folder for certain, so the operator is warned and the registry is still used.
 */
export function pathTokenWarnings(urls: readonly URL[]): string[] {
  const hosts = new Set(urls.filter(({ pathname }) => looksRandom(pathname)).map(({ host }) => host));
  return [...hosts].map(
    (host) =>
      `The address of the registry at ${host} seems to hold a token in its path. Every install can read that address: give the token as a password or in the package manager's token setting instead.`,
  );
}

function looksRandom(pathname: string): boolean {
  const isRandom = (run: string): boolean =>
    (run.match(CHARACTER_KINDS)?.length ?? 0) >= run.length * RANDOM_PIECES_PER_CHARACTER;
  return UUID.test(pathname) || (pathname.match(LONG_RUN) ?? []).some(isRandom);
}
