import type { Route } from './route.ts';

export interface Match {
  readonly route: Route;
  readonly params: Readonly<Record<string, string>>;
}

/** A path without parameters takes one look-up, and wins over one with them. */
export class Router {
  readonly #exact = new Map<string, Match[]>();
  readonly #patterns: { readonly route: Route; readonly segments: readonly string[] }[] = [];

  add(routes: readonly Route[]): void {
    for (const route of routes) {
      if (route.path.includes('/:')) this.#patterns.push({ route, segments: route.path.split('/') });
      else this.#exact.set(route.path, [...(this.#exact.get(route.path) ?? []), { route, params: {} }]);
    }
  }

  /** The routes at this path, whatever their method. */
  find(pathname: string): readonly Match[] {
    const path = pathname.length > 1 && pathname.endsWith('/') ? pathname.slice(0, -1) : pathname;
    return this.#exact.get(path) ?? this.#match(path.split('/'));
  }

  #match(given: readonly string[]): Match[] {
    return this.#patterns.flatMap(({ route, segments }) => {
      const params = segments.length === given.length ? bind(segments, given) : null;
      return params ? [{ route, params }] : [];
    });
  }
}

function bind(segments: readonly string[], given: readonly string[]): Record<string, string> | null {
  const params: Record<string, string> = {};
  for (const [index, segment] of segments.entries()) {
    if (segment.startsWith(':')) {
      const value = decode(given[index] ?? '');
      if (!value) return null;
      params[segment.slice(1)] = value;
    } else if (segment !== given[index]) return null;
  }
  return params;
}

/** Null for a broken escape, and for a NUL, which the database refuses. */
function decode(segment: string): string | null {
  try {
    return segment.includes('%00') ? null : decodeURIComponent(segment);
  } catch {
    return null;
  }
}
