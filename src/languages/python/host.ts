import { existsSync } from 'node:fs';
import { readdir, readlink, realpath } from 'node:fs/promises';
import path from 'node:path';
import { z } from 'zod';
import { type RegistrySettings, splitCredential } from '../../sandbox/egress/registry-settings.ts';
import { askProgram, type HostPrograms, type HostToolchain, variablesNamed } from '../../sandbox/host-toolchains.ts';
import { findProgram, installationOf, searchPathOf } from '../../sandbox/programs.ts';

const PYTHON_VARIABLE = /^(?:PIP_.+|PYENV_.+|ASDF_.+|MISE_.+|XDG_CONFIG_(?:HOME|DIRS)|HOME)$/;
/** The interpreter itself, behind any version manager's shim and outside any virtual environment. */
const REAL_PYTHON = 'import os, sys; print(os.path.realpath(getattr(sys, "_base_executable", sys.executable)))';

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

export const host: HostToolchain = {
  findPrograms: findPython,
  registryFinders: [findPipRegistries],
  pathsOfProgram,
};

const pipSettingsSchema = z.object({
  indexes: z.array(z.string()),
  cert: z.string().nullable(),
  trusted: z.array(z.string()),
});
/** A package that is small, old, and in every mirror. */
const SAMPLE_PACKAGE = 'iniconfig';

async function findPython(hostEnv: NodeJS.ProcessEnv): Promise<HostPrograms> {
  const python = await askPython(REAL_PYTHON, hostEnv);
  if (!python) return { programs: {}, paths: [] };
  const all = [...(await newerReleases(python)), python];
  const uv = await findProgram('uv', searchPathOf(hostEnv)).then((found) => found && realpath(found));
  return {
    programs: { ...Object.fromEntries(all.map((it) => [path.basename(it), it])), python3: python, ...(uv && { uv }) },
    paths: [...all.flatMap(installationOf), ...(uv ? [uv] : [])],
  };
}

/** pipx and uv install a program in a virtual environment, whose Python is a link to one elsewhere. */
async function pathsOfProgram(realPath: string): Promise<string[] | null> {
  const prefix = path.resolve(realPath, '../..');
  const [settings, python] = [path.join(prefix, 'pyvenv.cfg'), path.join(prefix, 'bin/python')];
  if (!existsSync(settings) || !existsSync(python)) return null;
  const linked = path.resolve(prefix, 'bin', await readlink(python).catch(() => 'python'));
  return [settings, ...[realPath, linked, await realpath(python)].flatMap(installationOf)];
}

/** What the operator's `python3` prints for a script. Null when there is none, or the script fails. */
async function askPython(script: string, hostEnv: NodeJS.ProcessEnv): Promise<string | null> {
  const python = await findProgram('python3', searchPathOf(hostEnv));
  if (!python) return null;
  const env = { ...variablesNamed(PYTHON_VARIABLE, hostEnv), PATH: searchPathOf(hostEnv).join(path.delimiter) };
  return askProgram(python, ['-I', '-c', script], env);
}

/** pyenv, asdf and mise keep releases side by side, in folders named by version. A project may need a newer one. */
async function newerReleases(python: string): Promise<string[]> {
  const minorOf = (folder: string): number => Number(/^3\.(\d+)\.\d+$/.exec(folder)?.[1]);
  const prefix = path.resolve(python, '../..');
  const names = await readdir(path.dirname(prefix)).catch(() => []);
  const newer = names.filter((name) => minorOf(name) > minorOf(path.basename(prefix)));
  const found = newer.map((name) => findProgram(`python3.${minorOf(name)}`, [path.join(prefix, '..', name, 'bin')]));
  return (await Promise.all(found)).filter((program) => program !== null);
}

export async function findPipRegistries(hostEnv: NodeJS.ProcessEnv): Promise<RegistrySettings | null> {
  const printed = await askPython(PIP_SETTINGS, hostEnv);
  const settings = pipSettingsSchema.safeParse(JSON.parse(printed?.split('\n').at(-1) || 'null')).data;
  const [main, ...extra] = settings?.indexes.flatMap((index) => splitCredential(index) ?? []) ?? [];
  if (!settings || !main) return null;
  const page = new URL(main.url.href.replace(/\/?$/, `/${SAMPLE_PACKAGE}/`));
  const extraUrls = extra.map(({ url }) => url.href).join(' ');
  return {
    urls: [main, ...extra].map(({ url }) => url),
    // Scope the credential to the parent of /simple, since an index keeps its files beside that folder.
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
