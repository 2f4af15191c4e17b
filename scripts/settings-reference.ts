// Generates docs/settings.md from the zod schemas and from the prose in settings-reference.md.
import { readFileSync, writeFileSync } from 'node:fs';
import { z } from 'zod';
import { alternatives, choices, inputSchemaOf, isMapping, type JsonSchema } from '../src/config/json-schema.ts';
import { modelsFileSchema } from '../src/config/models-file.ts';
import { modelVariablesSchema, variablesSchema } from '../src/config/variables.ts';
import { MODEL_STAGES } from '../src/core/task/routes.ts';
import { settingsSchema } from '../src/core/task/settings.ts';

export const REFERENCE_PAGE = new URL('../docs/settings.md', import.meta.url);
const TEMPLATE = new URL('settings-reference.md', import.meta.url);
const HEADINGS = ['Name', 'Type', 'Default', 'Meaning'];
const TYPE_NAMES: Readonly<Record<string, string>> = { string: 'text', array: 'list', object: 'map' };

interface Setting {
  readonly key: string;
  readonly schema: JsonSchema;
  readonly isRequired: boolean;
}

/** Throws when a setting has no description. */
export function renderReference(): string {
  // A project repeats the top-level commands, which the prose says once.
  const agentKeys = settingsIn(inputSchemaOf(settingsSchema)).filter(
    ({ key }) => !/^projects\[\]\.(?!path$)/.test(key),
  );
  const sections: Record<string, string> = {
    agentKeys: renderTable(agentKeys),
    variables: renderTable(variablesIn(variablesSchema)),
    modelVariables: renderTable(variablesIn(modelVariablesSchema)),
    modelsFileKeys: renderTable(settingsIn(inputSchemaOf(modelsFileSchema))),
    modelStages: MODEL_STAGES.map(code).join(', '),
  };
  return readFileSync(TEMPLATE, 'utf8').replace(/\{\{(\w+)\}\}/g, (match, name: string) => sections[name] ?? match);
}

/** Every variable is text until it is parsed, so its type and default are in the schema of the output. */
function variablesIn(schema: z.ZodType): Setting[] {
  return settingsIn(z.toJSONSchema(schema, { io: 'output' }));
}

/** Lists the keys of an object at every depth. A group of keys is listed itself only if it has a description. */
export function settingsIn({ properties = {}, required = [] }: JsonSchema, prefix = ''): Setting[] {
  return Object.entries(properties).flatMap(([name, value]) => {
    const schema = asSchema(value);
    const key = prefix + name;
    const nested = [
      ...settingsIn(schema, `${key}.`),
      ...settingsIn(joinForms(asSchema(alternatives(schema)[0]?.items)), `${key}[].`),
      ...settingsIn(asSchema(schema.additionalProperties), `${key}.NAME.`),
    ];
    const setting = { key, schema, isRequired: required.includes(name) && schema.default === undefined };
    if (schema.description) return [setting, ...nested];
    if (nested.length === 0) throw new Error(`The setting ${key} has no description. Add one with .describe().`);
    return nested;
  });
}

/** Makes one object of an entry that has several forms. The first form that has a key describes it. */
function joinForms(schema: JsonSchema): JsonSchema {
  const forms = alternatives(schema);
  const keys = forms.flatMap(({ properties = {} }) => Object.entries(properties));
  return {
    properties: Object.fromEntries(keys.filter(([key], index) => keys.findIndex(([other]) => other === key) === index)),
    required: forms[0]?.required?.filter((key) => forms.every(({ required }) => required?.includes(key))),
  };
}

function renderTable(settings: readonly Setting[]): string {
  const rows = settings.map(({ key, schema, isRequired }) => [
    code(key),
    describeType(schema),
    isRequired ? 'required' : describeDefault(schema.default),
    schema.description ?? '',
  ]);
  // The columns are padded as the formatter would pad them.
  const widths = HEADINGS.map((_, column) => Math.max(...[HEADINGS, ...rows].map((row) => row[column]?.length ?? 0)));
  return [HEADINGS, widths.map((width) => '-'.repeat(width)), ...rows]
    .map((row) => `| ${row.map((cell, column) => cell.padEnd(widths[column] ?? 0)).join(' | ')} |`)
    .join('\n');
}

function describeType(schema: JsonSchema): string {
  const names = alternatives(schema).flatMap((option) => {
    const [values, itemValues] = [choices(option), choices(asSchema(option.items))];
    if (values.length > 0) return values.map(code);
    if (itemValues.length > 0) return `list of ${itemValues.map(code).join(', ')}`;
    if (option.type === 'null') return [];
    return option.format === 'uri' ? 'URL' : (TYPE_NAMES[String(option.type)] ?? String(option.type));
  });
  return names.join(', ');
}

/** The default of a list or a map is always empty. */
function describeDefault(value: unknown): string {
  return value === undefined || typeof value === 'object' ? '' : code(value);
}

function asSchema(value: unknown): JsonSchema {
  return isMapping(value) ? value : {};
}

function code(value: unknown): string {
  return `\`${String(value)}\``;
}

if (process.argv[1] === import.meta.filename) writeFileSync(REFERENCE_PAGE, renderReference());
