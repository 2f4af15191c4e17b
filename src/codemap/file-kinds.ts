import type { TreeFile } from '../domain/files.ts';

export const MAX_FILE_BYTES = 512 * 1024;
const MAX_MEAN_LINE_LENGTH = 300;

const VENDORED = /(^|\/)(node_modules|bower_components|vendor|_vendor|third[_-]party|site-packages|\.yarn|\.venv)\//i;
const LOCK_FILE = /(\.lockb?|[.-]lock\.(json|ya?ml)|(^|\/)(npm-shrinkwrap\.json|go\.sum))$/i;
const MINIFIED = /([.-]min\.[cm]?(js|css)|\.(js|css|[cm]js|ts)\.map)$/i;
const MEDIA = /\.(png|jpe?g|gif|webp|ico|svg|pdf|woff2?|ttf|eot|otf|mp[34]|zip|t?gz|jar|wasm)$/i;

const TEST_FOLDER = /(^|\/)(tests?|specs?|__tests__|__mocks__|__snapshots__|testdata|fixtures|e2e)\//i;
const TEST_FILE = /[._-](test|spec)\.\w+$|(^|\/)(test_[^/]+|tests?\.\w+)$|[a-z]Tests?\.\w+$/;
const DOCS_FOLDER = /(^|\/)(docs?|documentation|examples?|samples?|benchmarks?)\//i;
const DOCS_FILE = /\.(mdx?|markdown|rst|txt|adoc)$|(^|\/)(readme|changelog|changes|history|licen[cs]e|authors)$/i;
const BUILT = /^(dist|coverage)\/|\.d\.[cm]?ts$/;
const DATA = /\.(json|ya?ml|toml|xml|csv|ini|cfg|po)$|(^|\/)\./i;

/** Whether a file is worth reading, as far as its name and size tell. */
export function isSearchable({ path, size }: TreeFile): boolean {
  return size > 0 && size <= MAX_FILE_BYTES && ![VENDORED, LOCK_FILE, MINIFIED, MEDIA].some((kind) => kind.test(path));
}

/** Null for a binary or minified file. */
export function readableText(bytes: Buffer): string | null {
  if (bytes.includes(0)) return null;
  const text = new TextDecoder().decode(bytes).replace(/\r\n/g, '\n');
  return text.length / text.split('\n').length > MAX_MEAN_LINE_LENGTH ? null : text;
}

/** Tests and docs repeat an issue's words more than the faulty code does, and are seldom where the fix goes. */
export function kindWeight(path: string): number {
  if ([TEST_FOLDER, TEST_FILE, DOCS_FOLDER, DOCS_FILE, BUILT].some((kind) => kind.test(path))) return 0.3;
  return DATA.test(path) ? 0.5 : 1;
}
