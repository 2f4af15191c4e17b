import { askGo } from '../go-toolchain.ts';
import { splitCredential } from './credentials.ts';
import type { RegistrySettings } from './registry-settings.ts';

const SETTINGS = ['GOPROXY', 'GOSUMDB', 'GOPRIVATE', 'GONOPROXY', 'GONOSUMDB'];

export async function findGoRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const settings = await askGo(hostEnv, SETTINGS);
  if (!settings) return null;
  const { GOPROXY = '', GOSUMDB = '' } = settings;
  // The checksum database is a name, then maybe `+key`, then maybe a URL.
  const [database = '', address = database.split('+', 1)[0] ?? ''] = GOSUMDB.trim().split(/\s+/);
  const registries = [...GOPROXY.split(/[,|]/), address].flatMap((entry) => registryOf(entry) ?? []);
  const environment = {
    ...settings,
    GOPROXY: GOPROXY.replace(/[^,|]+/g, withoutCredential),
    GOSUMDB: GOSUMDB.replace(/\S+$/, (last) => (last.includes('://') ? withoutCredential(last) : last)),
    GOTOOLCHAIN: 'local',
  };
  return {
    urls: registries.map(({ url }) => url),
    credentials: registries.flatMap(({ credentials }) => credentials),
    caFiles: [],
    files: {},
    environment: () => environment,
  };
}

/** Null for `direct`, `off` and folders. */
function registryOf(entry: string): ReturnType<typeof splitCredential> {
  const text = entry.trim();
  return /[.:]/.test(text) ? splitCredential(text.includes('://') ? text : `https://${text}`) : null;
}

function withoutCredential(entry: string): string {
  return registryOf(entry)?.url.href ?? (entry.trim() === 'direct' ? 'direct' : 'off');
}
