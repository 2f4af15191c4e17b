// What people do once by hand before a Django project's tests pass.
import { settingsSchema } from '../core/task/settings.ts';
import { settingsFiles } from '../languages/python/django.ts';
import { readText } from '../languages/python/pyproject.ts';
import type { TreeFiles } from '../lib/files.ts';
import { readEnvFiles } from './services/files.ts';

const MAX_FILES = 20;
const MAX_VARIABLES = 50;
/** A read that gives no default, by `os`, python-decouple, django-environ or environs. */
const REQUIRED =
  /\b(?:environ(?:\.get)?|getenv|config|env(?:\.\w{1,20})?)[[(]\s{0,40}["']([A-Z][A-Z\d_]{0,100})["'](?:, ?cast=[^,\n]{1,50}?)?\s{0,40}[\])]/g;
const MANIFEST_STORAGE = /^[^#\n]{0,200}ManifestStaticFilesStorage/m;
/** Django refuses an empty key, and any other will do for tests. */
const KEY_NAME = /^(?:DJANGO_)?SECRET_KEY$/;
const KEY = 'a-key-that-is-only-for-tests';

/**
 * The variables without which the settings do not load, with values from files such as `.env.example`. `taken` are the
 * names that have a value already.
 */
export async function djangoVariables(
  base: TreeFiles,
  taken: readonly string[],
): Promise<{ env: Record<string, string>; envFiles: Record<string, string> }> {
  const paths = base.entries.map(({ path }) => path);
  const readers = new Map<string, string>();
  if (paths.some((path) => /(?:^|\/)manage\.py$/.test(path))) {
    for (const path of settingsFiles(paths).slice(0, MAX_FILES)) {
      for (const [, name = ''] of (await readText(base, path)).matchAll(REQUIRED)) readers.set(name, path);
    }
  }
  const envFiles = readers.size > 0 ? await readEnvFiles(base, []) : [];
  const found = [...readers].flatMap(([name, reader]) => {
    const source = envFiles.find(({ variables }) => Object.hasOwn(variables, name));
    if (taken.includes(name) || source?.isExample === false) return [];
    const value = source?.variables[name] || (KEY_NAME.test(name) ? KEY : source?.variables[name]);
    const isAllowed = value !== undefined && settingsSchema.shape.env.safeParse({ [name]: value }).success;
    return isAllowed ? { name, value, file: source?.file ?? reader } : [];
  });
  const kept = found.slice(0, MAX_VARIABLES);
  return {
    env: Object.fromEntries(kept.map(({ name, value }) => [name, value])),
    envFiles: Object.fromEntries(kept.map(({ name, file }) => [name, file])),
  };
}

/** Under a manifest storage, no template renders until the static files are collected. Returns the file that sets one. */
export async function findManifestStorage(base: TreeFiles): Promise<string | null> {
  const paths = base.entries.map(({ path }) => path);
  if (!paths.includes('manage.py')) return null;
  for (const path of settingsFiles(paths).slice(0, MAX_FILES)) {
    if (!/prod/i.test(path) && MANIFEST_STORAGE.test(await readText(base, path))) return path;
  }
  return null;
}
