import { readFile } from 'node:fs/promises';
import path from 'node:path';
import { parse } from 'smol-toml';
import { z } from 'zod';
import { type Credential, splitCredential } from './credentials.ts';

const SPARSE = 'sparse+';
const INDEX_VARIABLE = /^CARGO_REGISTRIES_(\w+)_INDEX$/;
/** Where a registry tells of the account and its tokens. */
const ACCOUNT_FOLDERS = ['api/v1/me'];

const optionalText = z.string().optional();
const configSchema = z.object({
  source: z.record(z.string(), z.object({ registry: optionalText, 'replace-with': optionalText })).optional(),
  registries: z.record(z.string(), z.object({ index: optionalText, token: optionalText })).optional(),
  http: z.object({ cainfo: optionalText }).optional(),
});

export interface CargoIndex {
  readonly url: URL;
  readonly credentials: readonly Credential[];
}

/** Only sparse indexes, since the others are git repositories. */
export interface CargoSettings {
  /** What replaces the default registry. */
  readonly mirror: CargoIndex | null;
  readonly registries: ReadonlyMap<string, CargoIndex>;
  readonly caFiles: readonly string[];
}

export async function readCargoSettings(hostEnv: NodeJS.ProcessEnv): Promise<CargoSettings> {
  const home = hostEnv.CARGO_HOME ?? path.join(hostEnv.HOME ?? '/', '.cargo');
  const [config, secrets] = await Promise.all([readToml(home, 'config'), readToml(home, 'credentials')]);
  const inFile = Object.keys(config.registries ?? {});
  const inVariables = Object.keys(hostEnv)
    .flatMap((name) => INDEX_VARIABLE.exec(name)?.[1] ?? [])
    .filter((key) => !inFile.some((name) => variableKey(name) === key))
    .map((key) => key.toLowerCase().replaceAll('_', '-'));

  const registries = new Map<string, CargoIndex>();
  for (const name of [...inFile, ...inVariables]) {
    const setting = (field: 'index' | 'token'): string | undefined =>
      hostEnv[`CARGO_REGISTRIES_${variableKey(name)}_${field.toUpperCase()}`] ||
      (secrets.registries?.[name]?.[field] ?? config.registries?.[name]?.[field]);
    const index = indexAt(setting('index'), setting('token'));
    if (index) registries.set(name, index);
  }
  const replacement = config.source?.['crates-io']?.['replace-with'] ?? '';
  return {
    mirror: indexAt(config.source?.[replacement]?.registry) ?? registries.get(replacement) ?? null,
    registries,
    caFiles: [hostEnv.CARGO_HTTP_CAINFO ?? config.http?.cainfo ?? []].flat(),
  };
}

function indexAt(address: string | undefined, token?: string): CargoIndex | null {
  const split = address?.trim().startsWith(SPARSE) ? splitCredential(address.trim().slice(SPARSE.length)) : null;
  if (!split) return null;
  // An index at /index keeps its files beside that folder.
  const scope = new URL(split.url.href.replace(/\/index\/?$/, '/'));
  // Cargo sends a token as it is, with no scheme before it.
  const authorization = token?.trim() || split.credentials[0]?.authorization;
  return { url: split.url, credentials: authorization ? [{ scope, authorization, except: ACCOUNT_FOLDERS }] : [] };
}

function variableKey(name: string): string {
  return name.toUpperCase().replaceAll('-', '_');
}

function readToml(home: string, name: string): Promise<z.infer<typeof configSchema>> {
  return readFile(path.join(home, name), 'utf8')
    .catch(() => readFile(path.join(home, `${name}.toml`), 'utf8'))
    .then((text) => configSchema.parse(parse(text.replace(/^\uFEFF/, ''))))
    .catch(() => ({}));
}
