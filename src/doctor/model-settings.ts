import { createModels } from '../agent/model/models.ts';
import type { Suspect } from '../agent/model/types.ts';
import type { ModelCatalog } from '../config/models.ts';
import { greetModel } from './model.ts';

/** Someone is waiting in a browser, and a proxy in between usually gives up after a minute. */
const TIMEOUT_SECONDS = 45;
/** They typed these into a form, and have not seen the variables' names. */
const SETTINGS = { url: 'its address', key: 'the API key' };

export interface WrongSetting {
  readonly suspect: Suspect;
  readonly message: string;
}

/** Asks the primary model once, with no retry. Returns null if its address, key and name all work. */
export async function findWrongSetting(catalog: ModelCatalog): Promise<WrongSetting | null> {
  const primary = { ...catalog.primary, endpoint: { ...catalog.primary.endpoint, settings: SETTINGS } };
  const timeout = AbortSignal.timeout(TIMEOUT_SECONDS * 1000);
  try {
    const { reply } = await greetModel(createModels({ ...catalog, primary }, []), timeout);
    // Only a key that the endpoint knows has a rate limit.
    if (reply.ok || reply.error.type === 'rate-limit') return null;
    const { error } = reply;
    return { suspect: ('suspect' in error && error.suspect) || 'url', message: error.message };
  } catch (error) {
    if (error !== timeout.reason) throw error;
    const message = `No answer came within ${TIMEOUT_SECONDS} seconds. Check the address, or try again if the model is still loading.`;
    return { suspect: 'url', message };
  }
}
