// What the words of a search on the dashboard mean.

export type SearchTerm =
  /** Part of a title or of a repository's name, a task's id, or a number without its `#`. */
  | { readonly type: 'word'; readonly word: string }
  | { readonly type: 'number'; readonly number: number }
  /** An issue or a pull request of one repository, as `owner/name#5` or as its URL. */
  | { readonly type: 'reference'; readonly word: string; readonly repository: string; readonly number: number };

const NUMBER = /^#(\d{1,9})$/;
const REFERENCE = /^([\w.-]+\/[\w.-]+)#(\d{1,9})$/;
const THREAD_URL = /^(?:https?:\/\/)?[^/]+\/([\w.-]+\/[\w.-]+)\/(?:issues|pull)\/(\d{1,9})(?:[/?#]|$)/i;

/** A task must match all of the terms. */
export function searchTerms(text: string): SearchTerm[] {
  return (text.match(/\S+/g) ?? []).flatMap((word): SearchTerm[] => {
    const [, repository, number] = REFERENCE.exec(word) ?? THREAD_URL.exec(word) ?? [];
    if (repository) return [{ type: 'reference', word, repository, number: Number(number) }];
    return word
      .split(/(?=#\d{1,9}$)/)
      .map((part) =>
        NUMBER.test(part) ? { type: 'number', number: Number(part.slice(1)) } : { type: 'word', word: part },
      );
  });
}
