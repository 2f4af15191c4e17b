// A recipe is a piece of `agent.yml`, written by a model, that says how a repository is installed and tested.
import { stringify } from 'yaml';
import { type Settings, settingsSchema } from '../core/task/settings.ts';
import { checkSettings } from './agent-file-checks.ts';
import { parseYamlLayer, type YamlResult } from './yaml.ts';

/** The host of a URL, after any user and password. */
const HOST = /:\/\/(?:[^\s/@]{0,300}@)?(\[[\d:a-f]{1,50}\]|[^\s/:?#"'`,;)]{1,300})/gi;
const LOOPBACK = /^(?:localhost|127\.0\.0\.1|0\.0\.0\.0|\[::1\])$/i;
/** An SQLite URL holds a path where others hold a host. */
const FILE_URL = /\b(?:file|sqlite3?):\/\//gi;

const recipeSchema = settingsSchema
  .pick({
    runtimes: true,
    setup: true,
    before_test: true,
    build: true,
    test: true,
    test_one: true,
    test_report: true,
    env: true,
    services: true,
    projects: true,
  })
  .superRefine(
    (recipe, context) => {
      const refuse = (path: (string | number)[], message: string): void =>
        context.addIssue({ code: 'custom', path, message });
      for (const { path, message } of checkSettings(settingsSchema.parse(recipe))) refuse(path, message);
      if (recipe.projects.some(({ lint, typecheck }) => lint ?? typecheck))
        refuse(['projects'], 'cannot set `lint` or `typecheck`');
      for (const [key, value] of Object.entries(recipe)) {
        const host = hostsIn(value).find((name) => !LOOPBACK.test(name));
        if (host) refuse([key], `names the host ${host}; a URL may name only localhost`);
      }
    },
    { when: ({ issues }) => issues.length === 0 },
  );

function hostsIn(value: unknown): string[] {
  if (typeof value === 'object') return Object.values(value ?? {}).flatMap(hostsIn);
  return [...String(value).replaceAll(FILE_URL, '').matchAll(HOST)].map(([, host = '']) => host);
}

/** Checks what a model wrote, and returns it as plain YAML without comments. A recipe that sets nothing is null. */
export function readRecipe(text: string): YamlResult<string | null> {
  const result = parseYamlLayer(text, recipeSchema);
  if (!result.ok) return result;
  const recipe = stringify(result.value.written, { lineWidth: 0, aliasDuplicateObjects: false }).trim();
  return { ok: true, value: recipe === '{}' ? null : recipe };
}

/** Maintainers who give the commands themselves, or who turn the stage off, get no recipe. */
export function takesRecipe({ stages, setup, test, projects }: Settings): boolean {
  return stages.setup !== false && setup === null && test === null && projects.length === 0;
}

/** Fills in what the settings leave unset. A recipe holds no other key, so it can loosen no rule and no limit. */
export function withRecipe(settings: Settings, text: string | null): Settings {
  const result = text !== null && takesRecipe(settings) ? parseYamlLayer(text, recipeSchema) : null;
  if (!result?.ok) return settings;
  const recipe = result.value.parsed;
  return {
    ...settings,
    ...recipe,
    runtimes: { ...recipe.runtimes, ...settings.runtimes },
    env: { ...recipe.env, ...settings.env },
    before_test: settings.before_test ?? recipe.before_test,
    build: settings.build ?? recipe.build,
    test_one: settings.test_one ?? recipe.test_one,
    test_report: settings.test_report ?? recipe.test_report,
    services: settings.services ?? recipe.services,
  };
}
