// Which of a repository's variables an install may see.

const REDIRECTING = [
  // Proxies, certificates and registries.
  /proxy|registry|mirror|index_url|(?:^|_)ca_?(?:bundle|certs|info)|^ssl_cert_/i,
  // Where programs, libraries and settings are found, and what a shell or an interpreter loads first.
  /^(?:\w*(?:PYTHON|NODE_|CLASS|LIBRARY_))?PATH$|^(?:HOME|ENV|BASH_\w+|SHELL\w*|IFS|TMPDIR)$/i,
  /^(?:LD|DYLD|XDG|GIT|REDGREEN)_|^NODE_(?:OPTIONS|TLS_\w+)$|^PYTHON(?:HOME|STARTUP|USERBASE)$|^PERL5|^RUBY(?:OPT|LIB)$/i,
  // The settings of package managers, which can also turn install scripts on.
  /^(?:npm|yarn|pnpm|corepack|bun|deno|pip|pipenv|uv|poetry|pdm|hatch|virtual|conda|cargo|rustup|rustc|maven|m2|gradle)_/i,
  /^(?:_?JAVA|JDK|ORG_GRADLE)_|^GO(?:ROOT|PATH|BIN|ENV|FLAGS|TOOLCHAIN|\w*SUMDB|PRIVATE|INSECURE|VCS|AUTH|\w*CACHE\w*)$/,
];

/** Whether a variable decides where packages or programs come from, which only the operator and the sandbox may. */
export function isRedirecting(name: string): boolean {
  return REDIRECTING.some((pattern) => pattern.test(name));
}

/** With `NODE_ENV=production`, package managers would leave out the test runner. */
export function variablesForInstall(env: Readonly<Record<string, string>>): Record<string, string> {
  return Object.fromEntries(Object.entries(env).filter(([name]) => !isRedirecting(name) && name !== 'NODE_ENV'));
}
