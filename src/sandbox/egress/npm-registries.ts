import path from 'node:path';
import { z } from 'zod';
import { UsageError } from '../../lib/usage-error.ts';
import { askProgram, variablesNamed } from '../ask-program.ts';
import { findProgram, searchPathOf } from '../programs.ts';
import { type Credential, splitCredential } from './credentials.ts';
import { forPackagesOnly, npmCredentials, readNpmSettings } from './npmrc.ts';
import type { RegistrySettings } from './registry-settings.ts';

const REGISTRY_KEY = /^(?:@[\w.~-]+:)?registry$/;
const NPM_VARIABLE = /^(?:npm_config_.+|HOME|PREFIX)$/i;
const NpmConfig = z.looseObject({
  cafile: z.string().nullish(),
  globalconfig: z.string().nullish(),
  userconfig: z.string().nullish(),
});
/** A package that is small, old, and in every mirror. */
const SAMPLE_PACKAGE = 'ms';

export async function findNpmRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const npm = await findProgram('npm', searchPathOf(hostEnv));
  if (!npm) return null;
  const config = await askNpm(npm, hostEnv);
  const userconfig = config.userconfig ?? path.join(hostEnv.HOME ?? '/', '.npmrc');
  const settings = await readNpmSettings([config.globalconfig ?? [], userconfig].flat(), hostEnv);
  const registries = new Map<string, URL>();
  const inUrls: Credential[] = [];
  for (const [key, value] of new Map([...Object.entries(config), ...settings])) {
    if (!REGISTRY_KEY.test(key)) continue;
    const registry = splitCredential(value);
    if (!registry) throw notUrl(key);
    registries.set(key, registry.url);
    inUrls.push(...registry.credentials.map(forPackagesOnly));
  }
  const main = registries.get('registry');
  if (!main) throw notUrl('registry');
  const npmrc = [...registries].map(([key, url]) => `${key}=${JSON.stringify(url.href)}\n`).join('');
  return {
    urls: [...registries.values()],
    credentials: [...npmCredentials(settings, [...registries.values()]), ...inUrls],
    samples: [{ url: new URL(main.href.replace(/\/?$/, `/${SAMPLE_PACKAGE}`)), downloadIn: firstTarball }],
    caFiles: config.cafile ? [config.cafile] : [],
    // A file, because shells drop variables with names like npm_config_@scope:registry.
    files: { npmrc, 'user-npmrc': npmrc },
    environment: (folder) => ({
      npm_config_registry: main.href,
      // pnpm 11 and later ignore npm's variables for the registry and the global file.
      pnpm_config_registry: main.href,
      npm_config_globalconfig: path.join(folder, 'npmrc'),
      // They, bun and Yarn 1 find a scope's registry only in the user's file, which npm wants to be another file.
      ...(registries.size > 1 && { npm_config_userconfig: path.join(folder, 'user-npmrc') }),
    }),
  };
}

async function askNpm(npm: string, hostEnv: NodeJS.ProcessEnv): Promise<z.infer<typeof NpmConfig>> {
  const env = {
    ...variablesNamed(NPM_VARIABLE, hostEnv),
    PATH: [...searchPathOf(hostEnv), path.dirname(process.execPath)].join(path.delimiter),
  };
  const args = ['config', 'list', '--json', '--no-update-notifier', '--logs-max=0'];
  try {
    return NpmConfig.parse(JSON.parse((await askProgram(npm, args, env)) ?? ''));
  } catch {
    // npm's own words are left out, as they may quote a line that holds a token.
    throw new UsageError("Could not read npm's registry settings: run `npm config list` and mend what it reports.");
  }
}

function notUrl(key: string): UsageError {
  return new UsageError(`npm's ${key} must be an http(s) URL: run \`npm config set ${key} URL\`.`);
}

function firstTarball(page: string): URL | null {
  return splitCredential(/"tarball": ?"([^"]+)"/.exec(page)?.[1])?.url ?? null;
}
