import { isIP, type Socket } from 'node:net';
import { connect, createSecureContext, type SecureContext } from 'node:tls';
import type { Authority } from './authority.ts';
import type { PathTokens } from './path-tokens.ts';
import { authorityOf, type Destination, destinationOf } from './policy.ts';
import { authorizationFor, type Credential } from './registry-settings.ts';

/**
 * The operator's credentials, and the certificates needed to add them to requests over TLS. The proxy answers for a
 * private registry under the registry's own name, so the addresses in lockfiles and in the registry's answers stay
 * valid.
 */
export class Keyring {
  readonly pathTokens: PathTokens;
  readonly #credentials: readonly Credential[];
  readonly #authority: Authority;
  readonly #identities = new Map<string, Promise<SecureContext>>();
  readonly #trusted: string;
  #trust: SecureContext | undefined;

  /** `trusted` holds, in PEM, the certificates that a registry is checked against. */
  constructor(credentials: readonly Credential[], pathTokens: PathTokens, authority: Authority, trusted: string) {
    this.pathTokens = pathTokens;
    this.#credentials = credentials;
    this.#authority = authority;
    this.#trusted = trusted;
  }

  /** Whether commands must trust the authority. */
  get intercepts(): boolean {
    return !this.pathTokens.isEmpty || this.#credentials.some(({ scope }) => scope.protocol === 'https:');
  }

  authorizationFor(method: string | undefined, url: URL): string | null {
    return authorizationFor(this.#credentials, method, url);
  }

  /** Returns the certificate with which the proxy answers for a host, or null if there is no credential to add. */
  async identityFor(destination: Destination): Promise<SecureContext | null> {
    const name = authorityOf(destination);
    const isPrivate =
      this.pathTokens.isUsedAt(new URL(`https://${name}`).origin) ||
      this.#credentials.some(({ scope }) => scope.protocol === 'https:' && authorityOf(destinationOf(scope)) === name);
    if (!isPrivate) return null;
    const identity = this.#identities.get(name) ?? this.#authority.issue(destination.host).then(createSecureContext);
    this.#identities.set(name, identity);
    return identity;
  }

  /** The connection over which to ask for the URL. Nothing is sent on it before the server has proved its name. */
  secure(socket: Socket, url: URL): Socket {
    if (url.protocol !== 'https:') return socket;
    const { host } = destinationOf(url);
    this.#trust ??= createSecureContext({ ca: this.#trusted });
    const secured = connect({ socket, host, secureContext: this.#trust, ...(!isIP(host) && { servername: host }) });
    socket.once('close', () => secured.destroy());
    return secured.on('error', () => socket.destroy());
  }
}
