import { z } from 'zod';
import { MODEL_STAGES } from '../core/task/routes.ts';
import { type Settings, settingsSchema } from '../core/task/settings.ts';
import { type Ceilings, clampLimits } from './ceilings.ts';
import { isMapping } from './schema-shape.ts';
import { settingFaults } from './setting-faults.ts';
import { parseYamlLayer, type YamlFault } from './yaml.ts';

/** In order of preference: only the first that exists is read. */
export const AGENT_FILE_PATHS = ['.github/agent.yml', '.github/agent.yaml'] as const;

export interface AgentFile {
  /** How a fault names the file. */
  readonly name: string;
  readonly text: string;
}

export interface OperatorRules {
  readonly ceilings: Ceilings;
  readonly modelNames: readonly string[];
}

export interface SettingsFault extends YamlFault {
  readonly file: string;
}

export type SettingsResult = { ok: true; settings: Settings } | { ok: false; faults: SettingsFault[] };

/**
 * Merges later files over earlier ones: maps key by key, anything else whole. Protected paths add up instead, so that
 * a repository cannot drop its owner's. Each file must be sound by itself.
 */
export function resolveSettings(files: readonly AgentFile[], operator: OperatorRules): SettingsResult {
  const schema = fileSchema(operator.modelNames);
  const faults: SettingsFault[] = [];
  const protectedPaths: string[] = [];
  let merged: unknown = {};

  for (const { name, text } of files) {
    const layer = parseYamlLayer(text, schema);
    if (layer.ok) {
      merged = merge(merged, layer.value.written);
      protectedPaths.push(...layer.value.parsed.protected_paths);
    } else {
      faults.push(...layer.faults.map((fault) => ({ file: name, ...fault })));
    }
  }
  if (faults.length > 0) return { ok: false, faults };

  const whole = settingsSchema.safeParse(merged);
  if (!whole.success) return refuseTogether(files, whole.error);
  const limits = clampLimits(whole.data.limits, operator.ceilings);
  // A task stores these and parses them again, so the sum must fit the schema too.
  const settings = settingsSchema.safeParse({ ...whole.data, limits, protected_paths: [...new Set(protectedPaths)] });
  return settings.success ? { ok: true, settings: settings.data } : refuseTogether(files, settings.error);
}

function refuseTogether(files: readonly AgentFile[], error: z.ZodError): SettingsResult {
  const file = files.map(({ name }) => name).join(' with ');
  const faults = error.issues.map(({ path, message }) => ({ file, key: path.join('.'), line: null, message }));
  return { ok: false, faults };
}

function fileSchema(modelNames: readonly string[]): z.ZodType<Pick<Settings, 'protected_paths'>> {
  const model =
    modelNames.length > 0
      ? z.enum(modelNames)
      : z.unknown().refine(() => false, 'the operator has named no models to choose from; remove this key');
  return z
    .strictObject({
      ...settingsSchema.shape,
      models: z.strictObject(Object.fromEntries(MODEL_STAGES.map((stage) => [stage, model.optional()]))).optional(),
    })
    .superRefine(
      (settings, context) => {
        for (const fault of settingFaults(settings)) context.addIssue({ code: 'custom', ...fault });
      },
      { when: ({ issues }) => issues.length === 0 },
    );
}

function merge(under: unknown, over: unknown): unknown {
  if (!isMapping(under) || !isMapping(over)) return over;
  const entries = new Map(Object.entries(under));
  for (const [key, value] of Object.entries(over)) entries.set(key, merge(entries.get(key), value));
  return Object.fromEntries(entries);
}
