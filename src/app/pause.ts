import { every } from '../lib/every.ts';
import type { AppContext } from './app-context.ts';

const LOOK_EVERY_MS = 1000;

/**
 * Keeps `work` going while nothing forbids it. A pause or a full disk aborts its signal, as a stop of the process does,
 * and it is started anew afterwards. A lost database changes nothing: no job can be taken, and those in hand may outlast it.
 */
export function runUnlessPaused(
  { vitals, log }: Pick<AppContext, 'vitals' | 'log'>,
  work: (signal: AbortSignal) => Promise<void>,
  stopping: AbortSignal,
): AsyncDisposable {
  let shift: AbortController | null = null;
  let hindrance: string | null = null;
  const onError = (error: unknown): void => log.error({ err: error }, 'The workers could not be started');

  const look = async (): Promise<void> => {
    const { isPaused, faults } = await vitals();
    const now = faults.disk ?? (isPaused ? 'The operator has paused all work.' : null);
    if (now) {
      if (now !== hindrance) log.warn(`Tasks wait. ${now}`);
      hindrance = now;
      shift?.abort();
      shift = null;
    } else if (!shift && !faults.database && !stopping.aborted) {
      if (hindrance) log.info('Work goes on');
      hindrance = null;
      const next = new AbortController();
      await work(AbortSignal.any([next.signal, stopping])).catch((error: unknown) => {
        next.abort();
        throw error;
      });
      shift = next;
    }
  };
  return every(LOOK_EVERY_MS, look, onError);
}
