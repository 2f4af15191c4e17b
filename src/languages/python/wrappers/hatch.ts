import { z } from 'zod';
import { parseToml, readText } from '../pyproject.ts';
import { expand, joinWords, type RecipeReader, UNKNOWN } from './recipe.ts';

const MAX_TEMPLATES = 5;
const MAX_SCRIPT_LINES = 100;
/** Of the packages that `hatch test` always brings, those that a test can use without any option. */
const BUILT_IN = ['pytest', 'pytest-mock', 'pytest-rerunfailures'];
const OPTION_WITH_VALUE = /^(?:-py|--python|-i|--include|-x|--exclude|--retries|--retry-delay)$/;
const OWN_FLAG = /^(?:-[acpr]|--(?:all|cover(?:-quiet)?|parallel|randomize|python=.*|))$/;

const strings = z.array(z.string()).optional().catch(undefined);
const environmentSchema = z.object({
  template: z.string().optional().catch(undefined),
  dependencies: strings,
  'extra-dependencies': strings,
  features: strings,
  'dependency-groups': strings,
  'default-args': strings,
  'extra-args': strings,
  'env-vars': z.record(z.string(), z.string()).optional().catch(undefined),
  scripts: z
    .record(z.string(), z.union([z.string(), z.array(z.string())]))
    .optional()
    .catch(undefined),
});
type Environment = z.infer<typeof environmentSchema>;
const settingsSchema = z.object({ envs: z.record(z.string(), environmentSchema) }).catch({ envs: {} });

/** Reads `hatch test` and `hatch run [environment:]script`. */
export const readHatch: RecipeReader = async ({ files, pyproject }, [action, ...args]) => {
  const own = settingsSchema.parse(parseToml(await readText(files, 'hatch.toml'))).envs;
  const environments = new Map(Object.entries({ ...settingsSchema.parse(pyproject.tool.hatch).envs, ...own }));
  const file = Object.keys(own).length > 0 ? 'hatch.toml' : 'pyproject.toml';
  const words = args.filter((word) => !word.startsWith('+'));
  const [, prefix = 'default', script = ''] = /^(?:([\w-]+)[\w.-]*:)?(.*)$/s.exec(words[0] ?? '') ?? [];
  if (action !== 'test' && action !== 'run') return null;

  const name = action === 'test' ? 'hatch-test' : prefix;
  const environment = inherited(environments, name);
  const fill = (text: string): string =>
    expand(text, /\{([^{}]{0,500})\}/g, (field) => {
      const [kind, ...rest] = field.split(':');
      if (kind === 'args') return words.length > 1 ? joinWords(words.slice(1)) : rest.join(':');
      if (kind === 'env' && rest.length > 1) return rest.slice(1).join(':');
      return kind === 'root' && rest[0] !== 'uri' ? '.' : UNKNOWN;
    });
  const commands = action === 'test' ? [testCommand(environment, args)] : linesOf(environment, script).map(fill);
  return {
    file,
    commands,
    variables: Object.fromEntries(Object.entries(environment['env-vars'] ?? {}).map(([key, it]) => [key, fill(it)])),
    needs: {
      lines: [
        ...(environment.dependencies ?? (name === 'hatch-test' ? BUILT_IN : [])).map(fill),
        ...(environment['extra-dependencies'] ?? []).map(fill),
        ...(environment.features ?? []).map((feature) => `.[${feature}]`),
        ...(environment['dependency-groups'] ?? []).map((group) => `--group ${group}`),
      ],
    },
  };
};

/** An environment takes what it leaves unset from its template, which is `default` for all but `hatch-test`. */
function inherited(environments: ReadonlyMap<string, Environment>, name: string, depth = 0): Environment {
  const own = environments.get(name) ?? {};
  const template = own.template ?? (name === 'hatch-test' ? name : 'default');
  if (template === name || depth >= MAX_TEMPLATES) return own;
  const base = inherited(environments, template, depth + 1);
  return { ...base, ...own, scripts: { ...base.scripts, ...own.scripts } };
}

function testCommand(environment: Environment, args: readonly string[]): string {
  const given = args.filter(
    (word, index) => !OWN_FLAG.test(word) && ![word, args[index - 1] ?? ''].some((it) => OPTION_WITH_VALUE.test(it)),
  );
  const targets = given.length > 0 ? given : (environment['default-args'] ?? []);
  return joinWords(['pytest', ...(environment['extra-args'] ?? []), ...targets]);
}

/** A line that starts with the name of another script runs that one. Each script is followed once. */
function linesOf({ scripts = {} }: Environment, script: string): string[] {
  const unused = new Map(Object.entries(scripts).slice(0, MAX_SCRIPT_LINES));
  const follow = (line: string): string[] => {
    const [, name = '', rest = ''] = /^(?:- )?(\S*) ?(.*)$/s.exec(line) ?? [];
    const lines = unused.get(name);
    if (!unused.delete(name)) return [`${name} ${rest}`];
    const withArguments = (text: string): string =>
      rest === '{args}' || rest === '' ? text : text.replace(/\{args(?::[^{}]*)?\}/, () => rest);
    return [lines ?? []].flat().slice(0, MAX_SCRIPT_LINES).map(withArguments).flatMap(follow);
  };
  return follow(`${script} {args}`);
}
