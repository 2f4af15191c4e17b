import type { Logger } from 'pino';
import { saveVariables } from '../config/env-file.ts';
import { loadManifest } from '../config/manifest.ts';
import type { Variables } from '../config/variables.ts';
import { findWrongSetting } from '../doctor/model-settings.ts';
import { registerApp } from '../hosts/github/api/app.ts';
import { UsageError } from '../lib/usage-error.ts';
import type { FieldErrors } from '../web/setup/answers.ts';
import { DraftFile } from '../web/setup/draft.ts';
import { Setup } from '../web/setup/setup.ts';
import type { AppDeps } from './app-context.ts';
import { type AppSettings, hasApp } from './server-settings.ts';

const FIELDS = { url: 'endpoint', key: 'key', name: 'model' } as const;

/** Connects the set-up page to GitHub, the model and `.env`. */
export function offerSetup(deps: AppDeps, log: Logger, connect: (settings: AppSettings) => Promise<void>): Setup {
  const { environment, catalog } = deps.settings;
  return new Setup({
    manifest: loadManifest(),
    webUrl: environment.github.webUrl,
    webhookProxyUrl: environment.webhookProxyUrl,
    publicUrl: environment.publicUrl,
    hasModel: catalog !== null,
    draftFile: draftFileFor(deps, log),
    check: (variables, { asksModel }) => check(deps, variables, asksModel),
    register: (code) => registerApp(environment.github.apiUrl, code),
    save: async (variables) => {
      await saveVariables(deps.envFile, variables);
      const saved = deps.reloadSettings();
      if (hasApp(saved)) await connect(saved);
    },
  });
}

export function draftFileFor({ envFile }: AppDeps, log: Logger): DraftFile {
  return new DraftFile(`${envFile}.setup`, log);
}

/** Reads the answers as the server will once they are saved, so that no App is registered that it cannot start. */
async function check({ reloadSettings }: AppDeps, variables: Variables, asksModel: boolean): Promise<FieldErrors> {
  try {
    const { catalog } = reloadSettings(variables);
    const wrong = asksModel && catalog && (await findWrongSetting(catalog));
    return wrong ? { [FIELDS[wrong.suspect]]: wrong.message } : {};
  } catch (error) {
    if (!(error instanceof UsageError)) throw error;
    const { message } = error;
    if (/^\w+(_KEY|_BEDROCK) /.test(message)) return { key: message };
    return message.startsWith('AGENT_MODEL ') ? { model: message } : { endpoint: message };
  }
}
