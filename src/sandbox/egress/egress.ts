import { lookup } from 'node:dns/promises';
import { readFile } from 'node:fs/promises';
import type { AddressInfo, ListenOptions } from 'node:net';
import path from 'node:path';
import type { Duplex } from 'node:stream';
import { rootCertificates } from 'node:tls';
import { CA_VARIABLES, certificatesIn, readCertificates, SYSTEM_BUNDLES } from '../../lib/certificates.ts';
import { explainNetworkRefusal } from '../../lib/network-refusal.ts';
import { readProxies } from '../../lib/proxy.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { writeReadableFile } from '../host-files.ts';
import { searchPathOf } from '../programs.ts';
import { withSocketFile } from '../sockets.ts';
import type { CommandResult } from '../types.ts';
import { findDownloadHosts, type Route } from './dial.ts';
import { Keyring } from './keyring.ts';
import { PathTokens } from './path-tokens.ts';
import { type AllowRule, type Destination, destinationOf, parseAllowRule } from './policy.ts';
import { type RunningProxy, startProxy } from './proxy.ts';
import type { RegistryFinder, RegistrySettings, TrustStoreFormat } from './registry-settings.ts';

/** Download hosts are cached only this long, so that an answer from an outage does not last. */
const DOWNLOAD_HOSTS_MS = 10 * 60_000;
const PROXY_VARIABLES = ['HTTP_PROXY', 'HTTPS_PROXY', 'http_proxy', 'https_proxy'];

export interface EgressOptions {
  /** Where to write the files that commands read. */
  readonly provisions: string;
  /** A private folder for sockets. */
  readonly scratch: string;
  readonly allow: readonly string[];
  readonly registryFinders: readonly RegistryFinder[];
  readonly hostEnv: NodeJS.ProcessEnv;
  readonly warn: (message: string) => void;
}

/** The proxy's URL and the folder of certificates and registry settings, as a command sees them. */
interface Locations {
  readonly proxyUrl: string;
  readonly provisions: string;
}

type Environment = Record<string, string>;

/** Fetched package managers, and the folder among the provisions that holds what is learned from them. */
interface Clients {
  readonly folder: string;
  readonly searchPath: readonly string[];
}

interface RegistryAccess {
  /** The folder among the provisions that holds the files. */
  readonly folder: string;
  readonly registries: readonly RegistrySettings[];
  readonly keyring: Keyring;
}

/** The file in which commands find the certificates to trust. */
const CA_BUNDLE = 'certificates.pem';

/** Starts one proxy for each command, so that a refused host is reported to the command that asked for it. */
export class Egress {
  readonly #options: EgressOptions;
  readonly #allowed: readonly AllowRule[];
  readonly #clients: Clients | undefined;
  #access: Promise<RegistryAccess> | undefined;
  #downloads: { readonly hosts: Promise<Destination[]>; readonly until: number } | undefined;

  constructor(options: EgressOptions, clients?: Clients) {
    this.#options = options;
    this.#clients = clients;
    this.#allowed = options.allow.filter((entry) => entry.trim()).map(parseAllowRule);
  }

  /** Returns an egress that asks the programs in `searchPath` wherever the operator's own name no registry. */
  withClients(folder: string, searchPath: readonly string[]): Egress {
    return new Egress(this.#options, { folder, searchPath });
  }

  overLoopback(run: (env: Environment) => Promise<CommandResult>): Promise<CommandResult> {
    return this.#withProxy({ host: '127.0.0.1', port: 0 }, (proxy, access) => {
      const proxyUrl = `http://127.0.0.1:${(proxy.address as AddressInfo).port}`;
      return run(environment({ proxyUrl, provisions: this.#options.provisions }, access));
    });
  }

  overSocket(
    view: Locations,
    run: (socket: string, env: Environment) => Promise<CommandResult>,
  ): Promise<CommandResult> {
    return withSocketFile(this.#options.scratch, (socket, listen) =>
      this.#withProxy(listen, (_proxy, access) => run(socket, environment(view, access))),
    );
  }

  /** Opens no listener. The caller passes each connection to `accept`, as the container relay does. */
  overStreams(
    view: Locations,
    run: (accept: (client: Duplex) => void, env: Environment) => Promise<CommandResult>,
  ): Promise<CommandResult> {
    return this.#withProxy(null, (proxy, access) => run(proxy.accept, environment(view, access)));
  }

  async #withProxy(
    listen: ListenOptions | null,
    run: (proxy: RunningProxy, access: RegistryAccess) => Promise<CommandResult>,
  ): Promise<CommandResult> {
    // Read the package managers' settings only at the first install, because it is slow. A failure is not cached.
    this.#access ??= this.#prepareAccess().catch((error) => {
      this.#access = undefined;
      throw error;
    });
    const access = await this.#access;
    const { registries, keyring } = access;
    const route: Route = {
      policy: { registries: registries.flatMap(({ urls }) => urls.map(destinationOf)), allowed: this.#allowed },
      upstreams: readProxies(this.#options.hostEnv),
      keyring,
      resolve: (host) => lookup(host, { all: true }),
    };
    const downloadHosts = (): Promise<Destination[]> => this.#downloadHosts(route, registries);
    const proxy = await startProxy({ ...route, downloadHosts }, listen);
    try {
      const result = { ...(await run(proxy, access)), refusedHosts: [...proxy.refusedHosts] };
      return result.exitCode === 0 ? result : withCause(result, proxy);
    } finally {
      await proxy.close();
    }
  }

  #downloadHosts(route: Route, registries: readonly RegistrySettings[]): Promise<Destination[]> {
    if (!this.#downloads || this.#downloads.until < Date.now()) {
      this.#downloads = { hosts: findDownloadHosts(route, registries), until: Date.now() + DOWNLOAD_HOSTS_MS };
    }
    return this.#downloads.hosts;
  }

  async #findRegistries(find: RegistryFinder): Promise<RegistrySettings | null> {
    const { hostEnv } = this.#options;
    const own = await find(hostEnv);
    if (!this.#clients || own?.urls.length) return own;
    return find({ ...hostEnv, PATH: [...this.#clients.searchPath, ...searchPathOf(hostEnv)].join(path.delimiter) });
  }

  async #prepareAccess(): Promise<RegistryAccess> {
    const { hostEnv, registryFinders, warn } = this.#options;
    const folder = this.#clients?.folder ?? '.';
    const provisions = path.join(this.#options.provisions, folder);
    const found = await Promise.all(registryFinders.map((find) => this.#findRegistries(find)));
    const registries = found.filter((settings) => settings !== null);
    const stores = registries.flatMap((registry) => registry.trustStore ?? []);
    for (const message of registries.flatMap((registry) => registry.warnings ?? [])) warn(message);
    const caFiles = [
      ...CA_VARIABLES.flatMap((name) => hostEnv[name] || []),
      ...registries.flatMap((registry) => registry.caFiles),
    ];
    const trustedCertificates = await findCertificates(caFiles, stores, warn);
    const credentials = registries.flatMap((registry) => registry.credentials ?? []);
    // Import on demand: the X.509 library is slow to load, and only an install needs it.
    const { createAuthority } = await import('./authority.ts');
    const authority = await createAuthority();
    const pathTokens = new PathTokens(registries.flatMap(({ urls }) => urls));
    const keyring = new Keyring(credentials, pathTokens, authority, trustedCertificates.join('\n'));
    const certificates = keyring.intercepts ? [...trustedCertificates, authority.certificate] : trustedCertificates;
    await writeReadableFile(path.join(provisions, CA_BUNDLE), `${certificates.join('\n')}\n`);
    for (const store of stores) {
      await writeReadableFile(path.join(provisions, store.fileName), store.write(certificates));
    }
    for (const [name, text] of registries.flatMap(({ files }) => Object.entries(files))) {
      await writeReadableFile(path.join(provisions, name), pathTokens.hide(text));
    }
    return { folder, registries, keyring };
  }
}

/** Throws a UsageError if the operator's network stopped the command, since no change to the repository can help. */
function withCause(failure: CommandResult, { networkRefusals }: RunningProxy): CommandResult {
  const [refusal] = networkRefusals;
  if (refusal) throw new UsageError(`An install could not reach its registry. ${refusal}`);
  // Only the command sees the certificate in a tunnel. Its output may be about anything, so it only gets a hint.
  const hint = explainNetworkRefusal({ message: `${failure.stdout}\n${failure.stderr}` });
  return hint ? { ...failure, stderr: Buffer.concat([failure.stderr, Buffer.from(`\n${hint}\n`)]) } : failure;
}

function environment(view: Locations, { folder, registries, keyring }: RegistryAccess): Environment {
  const [proxyUrl, provisions] = [view.proxyUrl, path.join(view.provisions, folder)];
  const settings = registries.flatMap((registry) => Object.entries(registry.environment(provisions, proxyUrl)));
  return Object.fromEntries([
    ...PROXY_VARIABLES.map((name) => [name, proxyUrl]),
    ...CA_VARIABLES.map((name) => [name, path.join(provisions, CA_BUNDLE)]),
    ...settings.map(([name, value]) => [name, keyring.pathTokens.hide(value)]),
  ]);
}

/** The system's certificates and the operator's, each in PEM. A private key kept beside them is left out. */
async function findCertificates(
  files: readonly string[],
  stores: readonly TrustStoreFormat[],
  warn: (message: string) => void,
): Promise<string[]> {
  const operatorCertificates = [...new Set(files)].map(async (file) => {
    const bytes = await readFile(file).catch(() => Buffer.alloc(0));
    const inPem = certificatesIn(bytes);
    const found = inPem.length > 0 ? inPem : stores.flatMap((store) => store.read(bytes));
    if (found.length === 0) warn(`Cannot read the certificates in ${file}, so installs will not trust them.`);
    return found;
  });
  const found = await Promise.all([readCertificates(SYSTEM_BUNDLES), ...operatorCertificates]);
  return [...new Set([...found.flat(), ...rootCertificates])];
}
