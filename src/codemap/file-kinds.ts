import type { TreeFile } from '../lib/files.ts';

const MAX_FILE_BYTES = 512 * 1024;
const MAX_MEAN_LINE_LENGTH = 300;
const HEADER_LENGTH = 600;

const VENDORED = /(^|\/)(node_modules|bower_components|vendor|_vendor|third[_-]party|site-packages|\.yarn|\.venv)\//i;
const LOCK_FILE = /(\.lockb?|[.-]lock\.(json|ya?ml)|(^|\/)(npm-shrinkwrap\.json|go\.sum))$/i;
const MINIFIED = /([.-]min\.[cm]?(js|css)|\.(js|css|[cm]js|ts)\.map)$/i;
const MEDIA = /\.(png|jpe?g|gif|webp|ico|svg|eps|pdf|woff2?|ttf|eot|otf|afm|mp[34]|zip|t?gz|jar|wasm)$/i;
const BULK_DATA = /\.([ct]sv|dat|fits|ipynb|[pm]o)$/i;

const BUILD_OUTPUT = /^(dist|build|coverage)\/|\.d\.[cm]?ts$|\.pyi$/;
/** A line that says this of its own file. A generator's template, or a remark on what the code generates, does not. */
const GENERATED_NOTICE =
  /^\W*(this )?((file|code|module) )?(is |was |has been )?(an? )?(auto(matically)?[- ]?)?generated\b/i;
const WARNING = /^\W*[^'"`=]*(@generated|do not edit)/i;
/** A line that goes on with the sentence above it. */
const CONTINUED_SENTENCE = /^\W*(an? )?(auto(matically)?[- ]?)?generated\b/;
/** What a bundler or a compiler leaves in its output. */
const BUNDLER_TRACE =
  /^\/\/# sourceMappingURL=\S+$|^[\s/*]{0,40}function __webpack_require__\(|Cannot find module '"\+\w\+"'"/m;
/** A folder named `test` deeper in a package is often a library for testing, and so source. */
const TEST_FOLDER =
  /(^|\/)(tests|specs?|__tests__|__mocks__|__snapshots__|testdata|fixtures|e2e|src\/test)\/|^(packages\/[^/]+\/)?test(ing)?\//;
const TEST_FILE = /[._-](test|spec)\.\w+$|(^|\/)(test_[^/]+|tests?\.\w+|conftest\.py)$|[a-z]Tests?\.\w+$/;
const DOCS_FOLDER = /(^|\/)(docs?|documentation|examples?|samples?|bench(marks?|es)?|tutorials?)\//i;
const DOCS_FILE = /\.(mdx?|markdown|rst|txt|adoc)$|(^|\/)(readme|changelog|changes|history|licen[cs]e|authors)$/i;
const CODE = new RegExp(
  `\\.(${`[cm]?[jt]sx? vue svelte astro pyx? go rs java kts? scala groovy clj[sc]? c cc cpp cxx h hh hpp m mm cs fs vb rb php
  swift dart exs? erl hs ml lua p[lm] r jl zig nim sol sh bash ps1 sql tf`.replace(/\s+/g, '|')})$`,
  'i',
);

export type FileKind = 'source' | 'test' | 'docs' | 'built' | 'other';

/** Whether a file is worth reading, judging by its name and size. */
export function isSearchable({ path, size, isLinked }: TreeFile): boolean {
  const skippedKinds = [VENDORED, LOCK_FILE, MINIFIED, MEDIA, BULK_DATA];
  return !isLinked && size > 0 && size <= MAX_FILE_BYTES && !skippedKinds.some((kind) => kind.test(path));
}

/** Returns null for a binary or minified file. */
export function readableText(bytes: Uint8Array): string | null {
  if (bytes.includes(0)) return null;
  const text = new TextDecoder().decode(bytes).replace(/\r\n/g, '\n');
  return text.length / text.split('\n').length > MAX_MEAN_LINE_LENGTH ? null : text;
}

export function saysItIsGenerated(text: string): boolean {
  const lines = text.slice(0, HEADER_LENGTH).split('\n');
  return lines.some((line) => WARNING.test(line) || (GENERATED_NOTICE.test(line) && !CONTINUED_SENTENCE.test(line)));
}

/** Whether code is a bundler's output, or minified and too short for `readableText` to tell. */
export function looksCompiled(code: string): boolean {
  const isOneLongLine = code.length > MAX_MEAN_LINE_LENGTH && !code.trimEnd().includes('\n');
  return isOneLongLine || BUNDLER_TRACE.test(code);
}

export function isCode(path: string): boolean {
  return CODE.test(path);
}

export function kindOf(path: string): FileKind {
  if (BUILD_OUTPUT.test(path)) return 'built';
  if (TEST_FOLDER.test(path) || TEST_FILE.test(path)) return 'test';
  if (DOCS_FOLDER.test(path) || DOCS_FILE.test(path)) return 'docs';
  return isCode(path) ? 'source' : 'other';
}
