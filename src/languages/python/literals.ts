// Reads the literal values in Python source, for files whose meaning only running them would give in full.

const MAX_LIST_CHARS = 5000;
const STRING = /^[rf]?(["'])([^"\n]*|[^'\n]*)\1$/;
const TOKEN = /"[^"\n]*"|'[^'\n]*'|#.*|[^"'#()[\]{},]+|./g;

/** The text of each item in the brackets that the source starts with. None if it starts otherwise, or they never close. */
export function itemsAt(source: string): string[] {
  const items = [''];
  let depth = 0;
  for (const [token] of source.slice(0, MAX_LIST_CHARS).matchAll(TOKEN)) {
    if (/^[)\]}]$/.test(token) && --depth === 0) return items.map((item) => item.trim()).filter(Boolean);
    if (/^[([{]$/.test(token) && depth++ === 0) continue;
    if (depth === 0) break;
    if (token === ',' && depth === 1) items.push('');
    else if (!token.startsWith('#')) items.push(`${items.pop()}${token}`);
  }
  return [];
}

/** Null for anything but a string with no parts to fill in. */
export function stringOf(item: string): string | null {
  const [, mark = '', text] = STRING.exec(item) ?? [];
  return text === undefined || text.includes(mark) || (item.startsWith('f') && text.includes('{')) ? null : text;
}

/** The strings in the first list that is assigned or passed by this name, directly or through one other name. */
export function listNamed(source: string, name: string): string[] {
  const other = new RegExp(`\\b${name} ?= ?(\\w{1,100}),?$`, 'm').exec(source)?.[1] ?? name;
  const start = new RegExp(`\\b(?:${name}|${other}) ?= ?(?=[[(])`).exec(source);
  return start ? itemsAt(source.slice(start.index + start[0].length)).flatMap((item) => stringOf(item) ?? []) : [];
}
