import { isIP, type Socket } from 'node:net';
import type { Duplex } from 'node:stream';
import { connect, createSecureContext, type SecureContext, TLSSocket } from 'node:tls';
import type { Authority } from './authority.ts';
import { authorizationFor, type Credential } from './credentials.ts';
import type { PathTokens } from './path-tokens.ts';
import { authorityOf, type Destination, destinationOf } from './policy.ts';

/**
 * The operator's credentials, and the means to add them to requests over TLS. The proxy answers for a private
 * registry under the registry's own name, so the addresses in lockfiles and in the registry's answers stay good.
 */
export class Keyring {
  readonly pathTokens: PathTokens;
  readonly #credentials: readonly Credential[];
  readonly #authority: Authority;
  readonly #identities = new Map<string, SecureContext>();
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

  /** What takes a command's TLS in the registry's place. Null where there is no credential to add. */
  standInFor(destination: Destination): ((client: Duplex) => TLSSocket) | null {
    const name = authorityOf(destination);
    const isPrivate =
      this.pathTokens.isUsedAt(new URL(`https://${name}`).origin) ||
      this.#credentials.some(({ scope }) => scope.protocol === 'https:' && authorityOf(destinationOf(scope)) === name);
    if (!isPrivate) return null;
    const secureContext = this.#identities.get(name) ?? createSecureContext(this.#authority.issue(destination.host));
    this.#identities.set(name, secureContext);
    return (client) => new TLSSocket(client, { isServer: true, secureContext });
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
