const MAX_NESTING = 64;

/** Undefined when the text is not JSON. */
export function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

/** The offset just past the object that opens at `start`, or -1 if it never closes or is nested too deep. */
export function endOfObject(text: string, start: number): number {
  let [depth, inString] = [0, false];
  for (let i = start; i < text.length && depth <= MAX_NESTING; i++) {
    const character = text.charAt(i);
    if (character === '"') inString = !inString;
    else if (inString) i += character === '\\' ? 1 : 0;
    else if ('{['.includes(character)) depth++;
    else if ('}]'.includes(character) && --depth === 0) return i + 1;
  }
  return -1;
}

/** A JSON object, such as the body of a request. */
export type Body = Readonly<Record<string, unknown>>;

/** Whether parsed JSON has at most this many levels. Deeper data could overflow the stack of whatever walks it. */
export function isShallow(value: unknown, levels: number): boolean {
  if (typeof value !== 'object' || value === null) return true;
  return levels > 0 && Object.values(value).every((member) => isShallow(member, levels - 1));
}
