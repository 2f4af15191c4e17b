import { posix } from 'node:path';
import { XMLParser, XMLValidator } from 'fast-xml-parser';
import { Unreadable, unpack } from './archive.ts';

/** An element, named without its namespace. Text is an element named `#text`. */
export interface Element {
  readonly name: string;
  readonly attributes: Readonly<Record<string, string | undefined>>;
  readonly children: readonly Element[];
  readonly text: string;
}

const ENTITIES: Record<string, string> = { amp: '&', lt: '<', gt: '>', quot: '"', apos: "'" };
const MAX_CODE_POINT = 0x10ffff;
const OPTIONS = {
  preserveOrder: true,
  ignoreAttributes: false,
  attributeNamePrefix: '',
  ignoreDeclaration: true,
  trimValues: false,
  parseTagValue: false,
  processEntities: false,
};

/** The parts of an Office file and the links between them. Any defect throws `Unreadable`. */
export class Package {
  readonly #parts: ReadonlyMap<string, string>;
  /** How many more characters may be parsed, since links can name one part many times. A valid file needs far fewer. */
  #allowance = 0;

  constructor(bytes: Uint8Array) {
    this.#parts = unpack(bytes);
    if (!this.#parts.has('[Content_Types].xml')) throw new Unreadable('it is a zip archive, but not an Office file');
    for (const [name, xml] of this.#parts) {
      this.#allowance += 2 * xml.length;
      const isWellFormed = !xml.includes('<!DOCTYPE') && XMLValidator.validate(xml) === true;
      if (!isWellFormed) throw new Unreadable(`its part ${name} is not plain, well-formed XML`);
    }
  }

  /** A node whose child is the part's root element. */
  part(name: string): Element {
    const xml = this.#parts.get(name);
    if (xml === undefined) throw new Unreadable(`its part ${name} is missing`);
    this.#allowance -= xml.length;
    if (this.#allowance < 0) throw new Unreadable('it links to the same parts over and over');
    try {
      return toElement({ '#part': new XMLParser(OPTIONS).parse(xml) });
    } catch {
      throw new Unreadable(`its part ${name} cannot be parsed`);
    }
  }

  /** Maps link ids to the parts that `from` links to with a matching type. An empty `from` means the package itself. */
  links(from: string, type: RegExp): Map<string | undefined, string> {
    const folder = posix.dirname(from);
    const name = posix.join(folder, '_rels', `${posix.basename(from)}.rels`);
    const links = this.#parts.has(name) ? find(this.part(name), 'Relationship') : [];
    return new Map(
      links
        .map(({ attributes }) => attributes)
        .filter(({ Type = '', TargetMode }) => type.test(Type) && TargetMode !== 'External')
        .map(({ Id, Target = '' }) => [Id, posix.resolve('/', folder, Target).slice(1)]),
    );
  }
}

function toElement(node: Record<string, unknown>): Element {
  const { ':@': rawAttributes = {}, ...rest } = node;
  const [tag = '', content] = Object.entries(rest)[0] ?? [];
  // Strip namespace prefixes, except from `r:id`, because a slide also has a plain `id`.
  const attributes = Object.entries(rawAttributes ?? {}).map(([key, value]) => [
    key === 'r:id' ? key : localName(key),
    decode(String(value)),
  ]);
  return {
    name: localName(tag),
    attributes: Object.fromEntries(attributes),
    children: Array.isArray(content) ? content.map(toElement) : [],
    text: typeof content === 'string' ? decode(content) : '',
  };
}

function localName(name: string): string {
  return name.slice(name.indexOf(':') + 1);
}

function decode(text: string): string {
  return text.replaceAll(/&(?:(amp|lt|gt|quot|apos)|#(\d{1,7}|x[\da-fA-F]{1,6}));/g, (entity, name, code) => {
    const point = Number(`0${code}`);
    return ENTITIES[name] ?? (point > 0 && point <= MAX_CODE_POINT ? String.fromCodePoint(point) : entity);
  });
}

/** The outermost descendants with one of these names, in order. */
export function find(element: Element, ...names: string[]): Element[] {
  return element.children.flatMap((child) => (names.includes(child.name) ? [child] : find(child, ...names)));
}

/** The text of an element's runs, with their line breaks, and without a slide's own number. */
export function textOf(element: Element): string {
  return find(element, 't', 'br', 'fld')
    .filter(({ attributes }) => attributes.type !== 'slidenum')
    .map((child) => (child.name === 'br' ? '\n' : child.name === 'fld' ? textOf(child) : ownText(child)))
    .join('');
}

export function ownText(element: Element | undefined): string {
  return element?.children.map(({ text }) => text).join('') ?? '';
}
