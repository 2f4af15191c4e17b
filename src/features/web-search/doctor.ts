import { ServiceError } from '../../lib/http.ts';
import type { Diagnosis } from '../../store/readiness.ts';
import type { WebSearch } from './searxng.ts';

/** Makes one search, because during a task only the model sees why a search failed. */
export async function examineSearch(search: WebSearch, signal: AbortSignal): Promise<Diagnosis> {
  const subject = 'Web search';
  try {
    if ((await search('regression testing', signal)).length > 0)
      return { subject, status: 'ok', finding: 'SearXNG answers.' };
    return {
      subject,
      status: 'warning',
      finding: 'SearXNG found nothing.',
      cure: 'Enable an engine in its settings.yml.',
    };
  } catch (error) {
    if (error instanceof ServiceError) return { subject, status: 'warning', finding: error.message };
    throw error;
  }
}
