import { execFile } from 'node:child_process';
import path from 'node:path';
import { promisify } from 'node:util';
import { z } from 'zod';
import { UsageError } from '../../domain/usage-error.ts';
import { findProgram, searchPathOf } from '../toolchains.ts';
import type { RegistrySettings } from './registry-settings.ts';

const ASK_NPM_TIMEOUT_MS = 60_000;
const REGISTRY_KEY = /^(?:@[\w.~-]+:)?registry$/;
const NPM_VARIABLE = /^(?:npm_config_.+|HOME|PREFIX)$/i;
const NpmConfig = z.looseObject({ cafile: z.string().nullish() });

export async function findNpmRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const npm = await findProgram('npm', searchPathOf(hostEnv));
  if (!npm) return null;
  const config = await askNpm(npm, hostEnv);
  const registries = new Map<string, URL>();
  for (const [key, value] of Object.entries(config)) {
    const url = REGISTRY_KEY.test(key) ? withoutCredential(value) : null;
    if (url) registries.set(key, url);
  }
  const main = registries.get('registry');
  if (!main) {
    // npm does not list a URL that holds a password or a token.
    throw new UsageError(
      "npm's registry must be an http(s) URL with no credential in it: run `npm config set registry URL`.",
    );
  }
  return {
    urls: [...registries.values()],
    caFiles: config.cafile ? [config.cafile] : [],
    // A file, because shells drop variables with names like npm_config_@scope:registry.
    files: { npmrc: [...registries].map(([key, url]) => `${key}=${JSON.stringify(url.href)}\n`).join('') },
    environment: (folder) => ({ npm_config_registry: main.href, npm_config_globalconfig: path.join(folder, 'npmrc') }),
  };
}

async function askNpm(npm: string, hostEnv: NodeJS.ProcessEnv): Promise<z.infer<typeof NpmConfig>> {
  const env = {
    ...Object.fromEntries(Object.entries(hostEnv).filter(([name]) => NPM_VARIABLE.test(name))),
    PATH: [...searchPathOf(hostEnv), path.dirname(process.execPath)].join(path.delimiter),
  };
  const args = ['config', 'list', '--json', '--no-update-notifier', '--logs-max=0'];
  try {
    // Asked in the root folder, so that no project's .npmrc has a say.
    const { stdout } = await promisify(execFile)(npm, args, { env, cwd: '/', timeout: ASK_NPM_TIMEOUT_MS });
    return NpmConfig.parse(JSON.parse(stdout));
  } catch {
    // npm's own words are left out, as they may quote a line that holds a token.
    throw new UsageError("Could not read npm's registry settings: run `npm config list` and mend what it reports.");
  }
}

function withoutCredential(setting: unknown): URL | null {
  const url = typeof setting === 'string' ? URL.parse(setting) : null;
  return url?.protocol === 'http:' || url?.protocol === 'https:' ? new URL(url.origin + url.pathname) : null;
}
