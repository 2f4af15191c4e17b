// Finds the files that a program wrote. A fix belongs in their sources, so the ranking leaves them out.
import { posix } from 'node:path';
import picomatch from 'picomatch';
import type { FileSummary } from './summary.ts';
import { append } from './tally.ts';

const SCRIPT = /\.[cm]?[jt]sx?$/;
const BUNDLE_PATH = /(^|\/)dist\/|[.-](umd|bundle)\.[cm]?js$/;
/** A file with fewer definitions than this may share them all with another by chance. */
const MIN_PART_NAMES = 3;
const MIN_PARTS = 3;
/** A name that more files than this define, such as `render`, says nothing of where it came from. */
const MAX_NAMESAKES = 8;
/** A bundle has this share of each part's names, since the bundler drops or renames a few. */
const MIN_SHARE_OF_PART = 0.75;
/** Its parts account for this share of its own names. The others may be those of its dependencies. */
const MIN_SHARE_OF_BUNDLE = 0.5;

const ATTRIBUTE_LINE = /^[ \t]*([^#\s]\S{0,200})[ \t](?:.*[ \t])?([-!]?)linguist-generated(=\w+)?(?!\S)/gm;
const MAX_ATTRIBUTE_RULES = 200;
/** A pattern with more wildcards than this is ignored, because matching it could take hours. */
const MAX_WILDCARDS = 4;

type Summarized = readonly [path: string, summary: FileSummary];

/** The paths that are generated, judging by their names, their headers and what they repeat. */
export function generatedAmong(files: readonly Summarized[]): Set<string> {
  const plain = new Set(
    files.filter(([path, { isGenerated }]) => isGenerated || BUNDLE_PATH.test(path)).map(([path]) => path),
  );
  return plain.union(new Set(bundlesAmong(files.filter(([path]) => SCRIPT.test(path) && !plain.has(path)))));
}

/** A bundle is a JavaScript file that repeats the definitions of several smaller files, and has little else. */
function bundlesAmong(files: readonly Summarized[]): string[] {
  const scripts = files
    .map(([path, { definitions }]) => ({ path, names: new Set(definitions.map(({ name }) => name)) }))
    .filter(({ names }) => names.size >= MIN_PART_NAMES);
  const definers = new Map<string, typeof scripts>();
  for (const script of scripts) for (const name of script.names) append(definers, name, script);

  const isBundle = ({ names }: (typeof scripts)[number]): boolean => {
    const namesakes = [...names].map((name) => definers.get(name) ?? []).filter((all) => all.length <= MAX_NAMESAKES);
    const parts = [...new Set(namesakes.flat())]
      .filter((part) => 2 * part.names.size <= names.size)
      .filter((part) => part.names.intersection(names).size >= MIN_SHARE_OF_PART * part.names.size);
    if (parts.length < MIN_PARTS) return false;
    // A name that several parts define does not count, or a base class would pass for a bundle of its subclasses.
    const repeated = [...names].filter((name) => parts.filter((part) => part.names.has(name)).length === 1);
    return repeated.length >= MIN_SHARE_OF_BUNDLE * names.size;
  };
  return scripts
    .filter(({ path, names }) => path.endsWith('js') && names.size >= MIN_PARTS * MIN_PART_NAMES)
    .filter(isBundle)
    .map(({ path }) => path);
}

/**
 * Reads `.gitattributes` files, given by path, and returns whether they mark a path `linguist-generated`. As in git, a
 * deeper file and a later line win.
 */
export function markedGenerated(attributes: ReadonlyMap<string, string>): (path: string) => boolean {
  const rules = [...attributes]
    .sort(([a], [b]) => a.length - b.length)
    .flatMap(([file, text]) =>
      Array.from(text.matchAll(ATTRIBUTE_LINE), ([, pattern = '', negation, value]) => ({
        folder: file.slice(0, -posix.basename(file).length),
        glob: pattern.includes('/') ? pattern.replace(/^\//, '') : `**/${pattern}`,
        isSet: !negation && value !== '=false',
      })),
    )
    .filter(({ glob }) => glob !== '' && (glob.match(/\*+/g) ?? []).length <= MAX_WILDCARDS)
    .slice(0, MAX_ATTRIBUTE_RULES)
    .map((rule) => ({ ...rule, matches: picomatch(rule.glob.replace(/[(){}|+!"]/g, '\\$&'), { dot: true }) }));
  return (path) =>
    rules.findLast(({ folder, matches }) => path.startsWith(folder) && matches(path.slice(folder.length)))?.isSet ??
    false;
}
