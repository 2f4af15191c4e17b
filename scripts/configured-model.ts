import fs from 'node:fs';
import path from 'node:path';
import { parseEnv } from 'node:util';

type Variables = Record<string, string | undefined>;

const MODEL_SETTING = /^(OPENAI_|AGENT_MODEL)/;
const NETWORK_SETTING = /^((HTTPS?|NO)_PROXY|NODE_USE_ENV_PROXY|NODE_EXTRA_CA_CERTS|SSL_CERT_(FILE|DIR))$/i;

/**
 * The operator's model settings, from the environment and then `.env`, or undefined when no model is named.
 * Nothing else is taken over: the demo must not meet the operator's App or database.
 */
export function configuredModel(environment: Variables, folder: string): Variables | undefined {
  const file = path.join(folder, '.env');
  const saved = fs.existsSync(file) ? parseEnv(fs.readFileSync(file, 'utf8').replace(/^\uFEFF/, '')) : {};
  const all = { ...saved, ...environment };
  if (!all.AGENT_MODEL?.trim()) return undefined;

  const named = all.AGENT_MODELS_FILE?.trim();
  const modelsFile = named ? path.resolve(folder, named) : undefined;
  // The models file names the variables that hold its endpoints' keys.
  const mentioned = new Set(
    modelsFile && fs.existsSync(modelsFile) ? fs.readFileSync(modelsFile, 'utf8').match(/\b[A-Z]\w*_\w+/g) : [],
  );
  const isNeeded = (name: string): boolean =>
    MODEL_SETTING.test(name) || NETWORK_SETTING.test(name) || mentioned.has(name);
  return {
    ...Object.fromEntries(Object.entries(all).filter(([name]) => isNeeded(name))),
    AGENT_MODELS_FILE: modelsFile,
  };
}
