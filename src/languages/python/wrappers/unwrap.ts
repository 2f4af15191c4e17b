// Follows a command through the tools that only start other commands, by reading their files. It runs nothing.
import { posix } from 'node:path';
import { literal, parseLine, quote, type Word } from '../../shell-line.ts';
import { readHatch } from './hatch.ts';
import { readNox } from './nox.ts';
import { type Recipe, type RecipeReader, type Repository, UNKNOWN, valuesOf } from './recipe.ts';
import { readMakeTarget, readPdmScript, readPipenvScript, readShellScript } from './scripts.ts';
import { readTox } from './tox.ts';

/** The most recipes that one command is followed through, side by side or nested. */
const MAX_RECIPES = 20;
const ASSIGNMENT = /^[A-Za-z_]\w*=/;
/** A program in any virtual environment is the one of that name in Redgreen's. */
const PROGRAM_FOLDER =
  /^(?:[\w./-]{0,100}env[\w.-]{0,20}\/)?bin\/(?:python[\d.]*|py\.?test|coverage|django-admin(?:\.py)?|[nt]ox)$/;
const RUNS_A_PROGRAM = /^(?:(?:uv|poetry|pdm|pipenv|pipx|rye) run|uv tool run|uvx|env|exec|time)(?= )/;
const TAKES_A_VALUE =
  /^(?:-p|--(?:(?:no-|only-)?(?:extra|group)|with(?:-\w+)?|python|package|project|directory|from|resolution|env-file))$/;
/** What a script does besides testing: the install and the analysers stand in for it, or it only prints and tidies. */
const BESIDE_TESTS =
  /^(?:python[\d.]* -m )?(?:set|echo|printf|rm|pip3?|(?:uv|poetry|pdm|pipenv) (?:sync|install|pip)|ruff|flake8|black|isort|mypy|pylint|codecov|coveralls|open)(?: |$)/;
const COVERAGE_REPORT = /^(?:python[\d.]* -m )?coverage (?!run)/;

const READERS = new Map<string, RecipeReader>([
  ['tox', readTox],
  ['nox', readNox],
  ['hatch', readHatch],
  ['make', readMakeTarget],
  ['pdm', readPdmScript],
  ['pdm run', readPdmScript],
  ['pipenv run', readPipenvScript],
  ['sh', readShellScript],
  ['bash', readShellScript],
]);

/** Where and how a command runs. */
export interface Place {
  readonly folder: string;
  /** Assignments, as words of shell. */
  readonly variables: readonly Word[];
}

/** One program that is started in the end. It has no words where its line takes a shell to understand. */
export interface Call extends Place {
  readonly words: readonly Word[];
  /** What stands before them in the command as a person wrote it, such as `uv run`. */
  readonly starter: readonly Word[];
  /** The innermost recipe first. */
  readonly recipes: readonly Recipe[];
}

export interface Unwrapped {
  readonly calls: Call[];
  readonly recipes: Recipe[];
  /** What the package managers that start the programs would install first, as in `Needs`. */
  readonly needs: string[];
}

export async function unwrap(repository: Repository, command: string): Promise<Unwrapped> {
  const found: Unwrapped = { calls: [], recipes: [], needs: [] };

  async function visitLine(line: string, start: Omit<Call, 'words'>): Promise<void> {
    let place = start;
    for (const words of parseLine(line) ?? [[]]) {
      const [first, second] = words;
      if (first?.text === 'cd' && second) place = { ...place, folder: folderIn(place.folder, second.text) };
      else if (first?.text === 'export') place = { ...place, variables: [...place.variables, ...words.slice(1)] };
      else await visit({ ...place, words: withoutUnknown(words).map(withoutProgramFolder) });
    }
  }

  async function visit(call: Call): Promise<void> {
    const [first, ...rest] = call.words;
    if (first && ASSIGNMENT.test(first.raw))
      return visit({ ...call, variables: [...call.variables, first], words: rest });
    const texts = call.words.map(({ text }) => text);
    const line = texts.join(' ');
    if (COVERAGE_REPORT.test(line) || (call.recipes.length > 0 && BESIDE_TESTS.test(line))) return;
    const prefix = RUNS_A_PROGRAM.exec(line)?.[0];
    if (prefix) return visitAfter(prefix, call);
    const recipe = await recipeFor(call, texts);
    if (recipe) return follow(recipe, call);
    found.calls.push(call);
  }

  async function visitAfter(prefix: string, call: Call): Promise<void> {
    const afterPrefix = call.words.slice(prefix.split(' ').length);
    const options = leadingOptions(afterPrefix.map(({ text }) => text));
    const words = afterPrefix.slice(options.length);
    found.needs.push(...needsOf(prefix, options));
    const recipe = await recipeFor(call, [prefix, ...words.map(({ text }) => text)]);
    if (recipe) return follow(recipe, call);
    const folder = folderIn(call.folder, valuesOf(options, /^--directory$/)[0]);
    const isAsWritten = call.recipes.length === 0 && folder === call.folder;
    const starter = isAsWritten ? [...call.starter, ...call.words.slice(0, -words.length)] : [];
    return visit({ ...call, folder, starter, words: words[0]?.text === '-m' ? [literal('python'), ...words] : words });
  }

  async function recipeFor({ folder, recipes }: Call, texts: readonly string[]): Promise<Recipe | null> {
    if (folder !== '.' || found.recipes.length >= MAX_RECIPES) return null;
    const [tool = '', ...args] = /^python/.test(texts[0] ?? '') && texts[1] === '-m' ? texts.slice(2) : texts;
    const recipe = await (tool.includes('/')
      ? readShellScript(repository, texts)
      : READERS.get(tool)?.(repository, args));
    // A script may start a program of its own name, as in `pytest = "pytest -q"`.
    const isRepeated = recipes.some(({ commands }) => commands.join() === recipe?.commands.join());
    return isRepeated ? null : (recipe ?? null);
  }

  async function follow(recipe: Recipe, call: Call): Promise<void> {
    found.recipes.push(recipe);
    const place = {
      folder: folderIn('.', recipe.folder),
      variables: [...call.variables, ...assignmentsOf(recipe.variables)],
      starter: [],
      recipes: [recipe, ...call.recipes],
    };
    for (const line of recipe.commands) await visitLine(line, place);
  }

  await visitLine(command, { folder: '.', variables: [], starter: [], recipes: [] });
  return found;
}

function withoutProgramFolder(word: Word): Word {
  return PROGRAM_FOLDER.test(word.text) ? literal(posix.basename(word.text)) : word;
}

function folderIn(folder: string, path = '.'): string {
  return path.startsWith('/') ? path : posix.join(folder, path).replace(/\/$/, '');
}

export function assignmentsOf(variables: Recipe['variables'] = {}): Word[] {
  return Object.entries(variables)
    .filter(([name, value]) => /^[A-Za-z_]\w*$/.test(name) && name !== 'PATH' && !value.includes(UNKNOWN))
    .map(([name, value]) => ({ text: `${name}=${value}`, raw: `${name}=${quote(value)}` }));
}

/** An option goes with its unknown value. An empty word is what remains of arguments that nobody passed. */
function withoutUnknown(words: readonly Word[]): Word[] {
  const isUnknownValue = (text = ''): boolean => text.includes(UNKNOWN) && !text.startsWith('-');
  return words.filter(({ text }, index) => {
    const losesValue = /^-[^=]*$/.test(text) && isUnknownValue(words[index + 1]?.text);
    return !text.includes(UNKNOWN) && !losesValue && (text !== '' || /^-[mk]$/.test(words[index - 1]?.text ?? ''));
  });
}

function leadingOptions(texts: readonly string[]): string[] {
  const isOption = (text: string, index: number): boolean =>
    (text.startsWith('-') && text !== '-m') || TAKES_A_VALUE.test(texts[index - 1] ?? '');
  return texts.slice(
    0,
    Math.max(
      texts.findIndex((text, index) => !isOption(text, index)),
      0,
    ),
  );
}

function needsOf(prefix: string, options: readonly string[]): string[] {
  const hasDevGroup = /^(?:uv|poetry|pdm|rye) run$/.test(prefix) && !options.includes('--no-dev');
  return [
    ...[...valuesOf(options, /^--(?:only-)?group$/), ...(hasDevGroup ? ['dev'] : [])].map((it) => `--group ${it}`),
    ...[...valuesOf(options, /^--extra$/), ...(options.includes('--all-extras') ? ['*'] : [])].map((it) => `.[${it}]`),
    ...valuesOf(options, /^--with-requirements$/).map((path) => `-r ${path}`),
    ...(prefix === 'uv run' ? valuesOf(options, /^--with$/) : []),
  ];
}
