import { z } from 'zod';
import { askPython } from '../python-toolchain.ts';
import { splitCredential } from './credentials.ts';
import type { RegistrySettings } from './registry-settings.ts';

/** `pip config` leaves out the defaults, so pip's own parser is asked. A Python without pip has the wheel of one. */
const PIP_SETTINGS = `
import glob, json, os, sys
sys.path += glob.glob(os.path.dirname(os.__file__) + "/ensurepip/_bundled/pip-*.whl")
sys.path += glob.glob("/usr/share/python-wheels/pip-*.whl")
from pip._internal.commands import create_command
options = create_command("install").parse_args([])[0]
indexes = [options.index_url] + options.extra_index_urls
print(json.dumps({"indexes": indexes, "cert": options.cert, "trusted": options.trusted_hosts}))
`;
const PipSettings = z.object({
  indexes: z.array(z.string()),
  cert: z.string().nullable(),
  trusted: z.array(z.string()),
});
/** A package that is small, old, and in every mirror. */
const SAMPLE_PACKAGE = 'iniconfig';

export async function findPipRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const printed = await askPython(PIP_SETTINGS, hostEnv);
  const settings = PipSettings.safeParse(JSON.parse(printed?.split('\n').at(-1) || 'null')).data;
  const [main, ...extra] = settings?.indexes.flatMap((index) => splitCredential(index) ?? []) ?? [];
  if (!settings || !main) return null;
  const page = new URL(main.url.href.replace(/\/?$/, `/${SAMPLE_PACKAGE}/`));
  const extraUrls = extra.map(({ url }) => url.href).join(' ');
  return {
    urls: [main, ...extra].map(({ url }) => url),
    // An index at /simple keeps its files beside that folder.
    credentials: [main, ...extra]
      .flatMap(({ credentials }) => credentials)
      .map((it) => ({ ...it, scope: new URL(it.scope.href.replace(/\/\+?simple\/?$/, '/')) })),
    samples: [{ url: page, downloadIn: (html) => firstDownload(html, page) }],
    caFiles: settings.cert ? [settings.cert] : [],
    files: {},
    environment: () => ({
      PIP_INDEX_URL: main.url.href,
      UV_DEFAULT_INDEX: main.url.href,
      ...(extraUrls && { PIP_EXTRA_INDEX_URL: extraUrls, UV_INDEX: extraUrls }),
      ...(settings.trusted.length > 0 && { PIP_TRUSTED_HOST: settings.trusted.join(' ') }),
    }),
  };
}

function firstDownload(html: string, page: URL): URL | null {
  const link = /href="([^"#]{1,2000}\.(?:whl|tar\.gz))["#]/.exec(html)?.[1];
  return link ? (splitCredential(URL.parse(link, page.href)?.href)?.url ?? null) : null;
}
