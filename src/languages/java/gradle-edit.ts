import { alreadyListed, type Coordinates, type Edit, notation, parseCoordinates } from './coordinates.ts';

const BLOCK = /^dependencies ?\{[ \t]*(\r?\n)(?=([ \t]*))/gm;
const LITERAL = /["']([\w.:-]{5,200})["']/g;
const DEFAULT_INDENT = '    ';

/** Only inserts a line. A build file is a program, so Gradle has to confirm that the line took effect. */
export function addToGradle(path: string, text: string, added: Coordinates): Edit {
  const name = `${added.group}:${added.artifact}`;
  const isListed = ['"', "'"].some((mark) => text.includes(`${mark}${name}:`) || text.includes(mark + name + mark));
  if (isListed) return alreadyListed(added);
  const [block, ...others] = text.matchAll(BLOCK);
  if (!block || others.length > 0) {
    return {
      refusal:
        'It needs exactly one unindented `dependencies {` on a line of its own. Name the `folder` of a subproject, or edit the file.',
    };
  }
  const { 0: opening, 1: ending, 2: indent, index } = block;
  const argument = path.endsWith('.kts') ? `("${notation(added)}")` : ` '${notation(added)}'`;
  const place = index + opening.length;
  return {
    text: `${text.slice(0, place)}${indent || DEFAULT_INDENT}implementation${argument}${ending}${text.slice(place)}`,
  };
}

/** The packages that a build file or a version catalog spells out in one string. */
export function literalCoordinates(text: string): Coordinates[] {
  return [...text.matchAll(LITERAL)].flatMap(([, literal = '']) => parseCoordinates(literal) ?? []);
}
