import { officeFormatOf } from '../../core/task/document.ts';

const MAX_PATH_BYTES = 200;
/** What Windows cannot check out, and what does not show. */
const UNFIT = /[\p{C}\p{Zl}\p{Zp}<>:"|?*\\]/u;
const RESERVED = /^(\.git|git~1|(con|prn|aux|nul|com\d|lpt\d)(\..*)?|)$|^ |[ .]$/i;

export function tidyPath(given: string): string {
  return given.trim().replace(/^\.\//, '');
}

/** Why a document cannot have this path in a tree that holds the `taken` ones, or null. */
export function pathProblem(path: string, taken: readonly string[]): string | null {
  if (!officeFormatOf(path) || /(^|\/)\.\w+$/.test(path)) return 'The path must be a name and .docx, .xlsx or .pptx.';
  if (Buffer.byteLength(path) > MAX_PATH_BYTES) return `The path is longer than ${MAX_PATH_BYTES} bytes.`;
  if (UNFIT.test(path)) return 'The path cannot hold < > : " | ? * \\ or invisible characters.';
  if (path.split('/').some((name) => RESERVED.test(name))) {
    return "The path must lead from the repository's root through plain names: no leading slash, `..`, `.git` or device name.";
  }
  const lower = path.toLowerCase();
  const clash = taken.find((other) => {
    const name = other.toLowerCase();
    return other !== path && (name === lower || name.startsWith(`${lower}/`) || lower.startsWith(`${name}/`));
  });
  return clash ? `The path clashes with ${clash}.` : null;
}
