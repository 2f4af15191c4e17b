import { alreadyListed, type Coordinates, type Edit } from './build-tool.ts';

const MAX_DEPTH = 100;
const DEFAULT_INDENT = '  ';
const TAG = /<(\/?)([\w:.-]+)(?=[\s/>])(?:[^<>"']|"[^<"]*"|'[^<']*')*>/y;
const NOT_ELEMENTS = [
  ['<!--', '-->'],
  ['<![CDATA[', ']]>'],
  ['<?', '?>'],
] as const;

export interface Element {
  /** The names from the root down: "project/dependencies". */
  readonly path: string;
  /** Where its opening tag starts. */
  readonly start: number;
  /** Where its closing tag starts. Null for `<name/>`. */
  readonly end: number | null;
  readonly content: string;
}

/** Inserts into the project's own `<dependencies>`, never those of a profile, a plugin or `<dependencyManagement>`. */
export function addToPom(text: string, added: Coordinates): Edit {
  const elements = elementsOf(text) ?? [];
  const at = (path: string): Element[] => elements.filter((it) => it.path === path);
  const [[project], [list]] = [at('project'), at('project/dependencies')];
  const end = (list ?? project)?.end;
  if (!end) return { refusal: 'It has no place where a dependency can safely be inserted. Edit the file.' };

  const field = (name: string): string[] =>
    at(`project/dependencies/dependency/${name}`).map(({ content }) => content.trim());
  const [groups, artifacts] = [field('groupId'), field('artifactId')];
  if (artifacts.some((it, index) => it === added.artifact && groups[index] === added.group))
    return alreadyListed(added);

  const firstChild = elements.find(({ path }) => path.split('/').length === 2);
  const unit = (firstChild && indentBefore(text, firstChild.start)) || DEFAULT_INDENT;
  const nested = (tag: string, lines: readonly string[]): string[] => [
    `<${tag}>`,
    ...lines.map((line) => unit + line),
    `</${tag}>`,
  ];
  const entry = nested('dependency', [
    `<groupId>${added.group}</groupId>`,
    `<artifactId>${added.artifact}</artifactId>`,
    `<version>${added.version}</version>`,
  ]);
  const indent = indentBefore(text, end);
  const ending = text.includes('\r\n') ? '\r\n' : '\n';
  const inserted = (list ? entry : nested('dependencies', entry))
    .map((line) => (indent === null ? line.trim() : `${indent}${unit}${line}${ending}`))
    .join('');
  const place = end - (indent?.length ?? 0);
  return { text: text.slice(0, place) + inserted + text.slice(place) };
}

/** Returns the indentation before a position, or null if other text precedes it on its line. */
function indentBefore(text: string, position: number): string | null {
  const before = text.slice(text.lastIndexOf('\n', position) + 1, position);
  return /^[ \t]*$/.test(before) ? before : null;
}

/** Lists elements in closing order. Returns null for XML that is malformed, too deep, or has a document type. */
export function elementsOf(text: string): Element[] | null {
  const elements: Element[] = [];
  const open: { name: string; start: number; inside: number }[] = [];
  const pathTo = (name: string): string => [...open.map((it) => it.name), name].join('/');
  for (const at of tagStarts(text)) {
    TAG.lastIndex = at;
    const [tag, slash, name] = TAG.exec(text) ?? [];
    if (!tag || !name || open.length > MAX_DEPTH) return null;
    if (slash) {
      const opened = open.pop();
      if (opened?.name !== name) return null;
      elements.push({ path: pathTo(name), start: opened.start, end: at, content: text.slice(opened.inside, at) });
    } else if (tag.endsWith('/>')) elements.push({ path: pathTo(name), start: at, end: null, content: '' });
    else open.push({ name, start: at, inside: at + tag.length });
  }
  return open.length === 0 ? elements : null;
}

function* tagStarts(text: string): Generator<number> {
  for (let at = text.indexOf('<'); at >= 0; at = text.indexOf('<', at + 1)) {
    const other = NOT_ELEMENTS.find(([opening]) => text.startsWith(opening, at));
    if (other) at = text.indexOf(other[1], at + other[0].length);
    else yield at;
    if (at < 0) return;
  }
}
