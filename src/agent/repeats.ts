import type { Tool } from './tool.ts';

/**
 * Counts identical calls since the files may last have changed. Only a call never made before is taken for a change,
 * so a model that makes and undoes the same edit over and over is still found to be in a loop.
 */
export class Repeats {
  readonly #everMade = new Set<string>();
  readonly #sinceChange = new Map<string, number>();

  /** Records a call, and returns how often it has now been made. */
  count(tool: Tool, args: unknown): number {
    const call = JSON.stringify([tool.name, args]);
    if (tool.changesFiles && !this.#everMade.has(call)) this.#sinceChange.clear();
    this.#everMade.add(call);
    const times = (this.#sinceChange.get(call) ?? 0) + 1;
    this.#sinceChange.set(call, times);
    return times;
  }
}
