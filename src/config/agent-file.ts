import { z } from 'zod';
import { MODEL_STAGES } from '../core/task/routes.ts';
import { type Limits, type Settings, settingsSchema } from '../core/task/settings.ts';
import { checkSettings } from './agent-file-checks.ts';
import { isMapping } from './json-schema.ts';
import { parseYamlLayer, type YamlError } from './yaml.ts';

/** In order of preference: only the first that exists is read. */
export const AGENT_FILE_PATHS = ['.github/agent.yml', '.github/agent.yaml'] as const;

export interface AgentFile {
  /** The name by which an error refers to the file. */
  readonly name: string;
  readonly text: string;
}

export interface OperatorRules {
  readonly ceilings: Limits;
  /** Null where no model is called, so that any name will do. */
  readonly modelNames: readonly string[] | null;
}

export interface SettingsError extends YamlError {
  readonly file: string;
}

export type SettingsResult = { ok: true; settings: Settings } | { ok: false; errors: SettingsError[] };

/**
 * Merges later files over earlier ones: maps key by key, other values whole. Protected paths are combined instead, so
 * that a repository cannot drop those of its owner's file. Each file must also be valid on its own.
 */
export function resolveSettings(files: readonly AgentFile[], operator: OperatorRules): SettingsResult {
  const schema = fileSchema(operator.modelNames);
  const errors: SettingsError[] = [];
  const protectedPaths: string[] = [];
  let merged: unknown = {};

  for (const { name, text } of files) {
    const layer = parseYamlLayer(text, schema);
    if (layer.ok) {
      merged = merge(merged, layer.value.written);
      protectedPaths.push(...layer.value.parsed.protected_paths);
    } else {
      errors.push(...layer.errors.map((error) => ({ file: name, ...error })));
    }
  }
  if (errors.length > 0) return { ok: false, errors };

  const mergedSettings = settingsSchema.safeParse(merged);
  if (!mergedSettings.success) return mergedErrors(files, mergedSettings.error);
  const limits = clampLimits(mergedSettings.data.limits, operator.ceilings);
  // Validate again with the combined paths, because a task stores these settings and later parses them.
  const settings = settingsSchema.safeParse({
    ...mergedSettings.data,
    limits,
    protected_paths: [...new Set(protectedPaths)],
  });
  return settings.success ? { ok: true, settings: settings.data } : mergedErrors(files, settings.error);
}

function mergedErrors(files: readonly AgentFile[], error: z.ZodError): SettingsResult {
  const file = files.map(({ name }) => name).join(' with ');
  const errors = error.issues.map(({ path, message }) => ({ file, key: path.join('.'), line: null, message }));
  return { ok: false, errors };
}

function modelSchema(modelNames: OperatorRules['modelNames']): z.ZodType {
  if (modelNames === null) return z.string();
  return modelNames.length > 0
    ? z.enum(modelNames)
    : z.unknown().refine(() => false, 'the operator has named no models to choose from; remove this key');
}

function fileSchema(modelNames: OperatorRules['modelNames']): z.ZodType<Pick<Settings, 'protected_paths'>> {
  const model = modelSchema(modelNames);
  return z
    .strictObject({
      ...settingsSchema.shape,
      models: z.strictObject(Object.fromEntries(MODEL_STAGES.map((stage) => [stage, model.optional()]))).optional(),
    })
    .superRefine(
      (settings, context) => {
        for (const issue of checkSettings(settings)) context.addIssue({ code: 'custom', ...issue });
      },
      { when: ({ issues }) => issues.length === 0 },
    );
}

function merge(base: unknown, override: unknown): unknown {
  if (!isMapping(base) || !isMapping(override)) return override;
  const entries = new Map(Object.entries(base));
  for (const [key, value] of Object.entries(override)) entries.set(key, merge(entries.get(key), value));
  return Object.fromEntries(entries);
}

function clampLimits(limits: Limits, ceilings: Limits): Limits {
  const clamped = { ...limits };
  for (const key of Object.keys(ceilings) as (keyof Limits)[]) {
    const ceiling = ceilings[key];
    if (ceiling !== null) clamped[key] = Math.min(limits[key] ?? ceiling, ceiling);
  }
  return clamped;
}
