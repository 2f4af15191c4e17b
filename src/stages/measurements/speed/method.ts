import { violationFor } from '../../guard/rules.ts';
import type { Method } from '../method.ts';
import { confirm } from './confirm.ts';
import { isBesideBenchmark } from './helpers.ts';
import { reproduce } from './reproduce.ts';

export const speed: Method<'speed'> = {
  reproduce,
  async violations({ state, trees, startTree, tree }, measurement): Promise<string[]> {
    const edits = await trees.changes(state.resetTree ?? startTree, tree);
    const isFrozen = (path: string): boolean => measurement.files.some((file) => file.path === path);
    return violationFor(
      edits.filter(
        ({ path }) => isBesideBenchmark(measurement, path) && !isFrozen(path) && !state.conflicts.includes(path),
      ),
      (paths) => `The benchmark's folder must stay as it is, so undo: ${paths}.`,
    );
  },
  confirm,
};
