const MAX_NESTING = 64;

/** Undefined when the text is no JSON. */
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
