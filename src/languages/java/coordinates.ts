const MAX_CHARS = 200;
const NAME = /^[A-Za-z\d][\w-]*(?:\.[\w-]+)*$/;
/** One release: no range, no `1.+`, and no word such as LATEST. */
const VERSION = /^[rv]?\d[\w-]*(?:\.[\w-]+)*$/;

/** No part holds a character that means anything to XML, Groovy, Kotlin or a shell. */
export interface Coordinates {
  readonly group: string;
  readonly artifact: string;
  readonly version: string;
}

/** A build file's new text, or why it is left alone. */
export type Edit = { readonly text: string } | { readonly refusal: string };

/** Null unless the text is `group:artifact:version`. */
export function parseCoordinates(text: string): Coordinates | null {
  if (text.length > MAX_CHARS) return null;
  const [group = '', artifact = '', version = '', ...rest] = text.trim().split(':');
  const isValid = rest.length === 0 && NAME.test(group) && NAME.test(artifact) && VERSION.test(version);
  return isValid ? { group, artifact, version } : null;
}

export function notation({ group, artifact, version }: Coordinates): string {
  return `${group}:${artifact}:${version}`;
}

export function alreadyListed({ group, artifact }: Coordinates): Edit {
  return { refusal: `It lists ${group}:${artifact} already. To change the version, edit the file.` };
}
