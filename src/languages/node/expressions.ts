import { runInNewContext } from 'node:vm';

const MAX_MATCH_MS = 1000;

/** Applies a regular expression from a repository, under a time limit. Null if it is invalid or takes too long. */
export function textsMatching(pattern: string, texts: readonly string[], flags = ''): string[] | null {
  try {
    const filter = 'texts.filter((text) => new RegExp(pattern, flags).test(text))';
    return runInNewContext(filter, { pattern, texts, flags }, { timeout: MAX_MATCH_MS });
  } catch {
    return null;
  }
}
