import { pageParam } from '../../urls.ts';

export interface Slice<Item> {
  readonly items: readonly Item[];
  readonly page: number;
  readonly hasMore: boolean;
}

/** Returns the page of a list that the URL asks for. A number past the end gives the last page. */
export function pageOf<Item>(all: readonly Item[], url: URL, perPage: number): Slice<Item> {
  const page = Math.min(pageParam(url), Math.ceil(all.length / perPage) || 1);
  return { items: all.slice((page - 1) * perPage, page * perPage), page, hasMore: page * perPage < all.length };
}
