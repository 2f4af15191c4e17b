import { readFileSync } from 'node:fs';
import tls from 'node:tls';
import { Agent, type Dispatcher, Pool, ProxyAgent, setGlobalDispatcher } from 'undici';
import { localVariables, serverVariables } from '../config/env-file.ts';
import { certificatesIn } from '../lib/certificates.ts';
import { proxyFor, proxyVariables, readProxies } from '../lib/proxy.ts';
import { UsageError } from '../lib/usage-error.ts';

/**
 * By default `fetch` gives up after five silent minutes, and a model on a CPU can take longer to read a prompt. Each
 * caller sets its own deadline instead.
 */
const NO_SILENCE_LIMIT = { headersTimeout: 0, bodyTimeout: 0 };

/**
 * Makes this process follow the operator's proxy and trust their certificate authority, from the environment or else
 * from the settings file. That covers `fetch`, and through `process.env` git, installs and the libraries that look there.
 */
export function applyNetworkSettings(source: 'server' | 'local'): void {
  const variables = source === 'server' ? serverVariables(process.env, process.cwd()) : localVariables(process.env);
  const proxies = readProxies(variables);
  Object.assign(process.env, proxyVariables(proxies));
  if (variables.NODE_EXTRA_CA_CERTS) trust(variables.NODE_EXTRA_CA_CERTS);

  const factory: Agent.Options['factory'] = (origin, options) => {
    const proxy = proxyFor(proxies, new URL(origin));
    return proxy ? new ProxyAgent({ ...options, uri: proxy.href }) : new Pool(origin, options);
  };
  setGlobalDispatcher(new Agent({ ...NO_SILENCE_LIMIT, factory }).compose(withOneLength));
}

/** Node's `fetch` repeats a Content-Length that its caller has set, as AWS's SDK does, and undici 8 refuses that. */
function withOneLength(dispatch: Dispatcher['dispatch']): Dispatcher['dispatch'] {
  return (options, handler) => {
    const headers = options.headers as Record<string, string> | undefined;
    const [name, repeated] = Object.entries(headers ?? {}).find(([key]) => /^content-length$/i.test(key)) ?? [];
    const length = repeated?.split(',')[0];
    return dispatch(name ? { ...options, headers: { ...headers, [name]: length } } : options, handler);
  };
}

/** Node itself reads the variable only as it starts, and goes on after a warning if the file is of no use. */
function trust(file: string): void {
  try {
    const certificates = certificatesIn(readFileSync(file));
    if (certificates.length === 0) throw new Error('it holds no certificate');
    tls.setDefaultCACertificates([...tls.getCACertificates(), ...certificates]);
  } catch (cause) {
    const { code, message } = cause as NodeJS.ErrnoException;
    throw new UsageError(
      `NODE_EXTRA_CA_CERTS names ${file}, which cannot be used (${code ?? message}). Name a file of PEM certificates that this user can read.`,
      { cause },
    );
  }
  process.env.NODE_EXTRA_CA_CERTS = file;
}
