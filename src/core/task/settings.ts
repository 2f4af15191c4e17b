import { z } from 'zod';
import { selectableStageSchema } from './routes.ts';

const text = z.string().trim().min(1).max(2000);
const command = text.nullable().default(null);
const QUOTED = /'[^']*'|"[^"]*"/g;
const testOne = text
  .refine(
    (line) => line.includes('{files}') && !line.match(QUOTED)?.some((piece) => piece.includes('{files}')),
    'must hold {files} outside any quotes, as in `rspec {files}`',
  )
  .nullable()
  .default(null);
const testReport = text
  .max(200)
  .refine(
    (path) => !/^[/~!]/.test(path) && !path.split('/').includes('..'),
    'must be a path or a glob inside the repository, such as `reports/*.xml`',
  )
  .nullable()
  .default(null);
const paths = z.array(text).max(200).default([]);
const optionalStage = z.union([z.boolean(), z.literal('auto')]).default('auto');

export const reviewModeSchema = z.enum(['paranoid', 'strict', 'standard', 'relaxed', 'custom']);
export type ReviewMode = z.infer<typeof reviewModeSchema>;

const limitsSchema = z.strictObject({
  attempts: z.int().min(1).default(5),
  minutes: z.number().positive().default(45),
  usd: z.number().positive().default(5),
  tokens: z.int().positive().default(3_000_000),
  command_seconds: z.number().positive().default(600),
  files: z.int().positive().default(30),
  lines: z.int().positive().default(2000),
  monthly_usd: z.number().positive().nullable().default(null),
  monthly_tokens: z.int().positive().nullable().default(null),
  monthly_minutes: z.number().positive().nullable().default(null),
});
export type Limits = z.infer<typeof limitsSchema>;

const MAX_SERVICES = 10;
const MAX_PROJECTS = 20;

const serviceSchema = z.strictObject({
  run: text,
  port: z.int().min(1).max(65_535).nullable().default(null),
  ready: command,
  seconds: z.int().positive().max(3600).default(60),
});
export type Service = z.infer<typeof serviceSchema>;
const services = z.array(serviceSchema).max(MAX_SERVICES).default([]);

/** A repository and each of its projects name the same commands. */
const commands = {
  setup: command,
  build: command,
  test: command,
  test_one: testOne,
  test_report: testReport,
  lint: command,
  typecheck: command,
};

/** What a folder's project sets for itself, and does not take from the repository's settings. */
export const projectSchema = z.strictObject({
  path: text
    .max(200)
    .overwrite((path) => path.replace(/^\.\/(?=.)/, '').replace(/(?<=.)\/$/, ''))
    .refine(
      (path) => path === '.' || path.split('/').every((part) => !/^\.{0,2}$|^-|\p{Cc}/u.test(part)),
      'must be a folder inside the repository, such as `web` or `.`',
    ),
  ...commands,
  services,
});

/**
 * A repository's settings, keyed as in `.github/agent.yml`. A task stores the ones that it runs under, so a new key
 * needs a default.
 */
export const settingsSchema = z.strictObject({
  enabled: z.boolean().default(true),
  label: text.max(50).default('agent:fix'),
  image: text.max(300).nullable().default(null),
  ...commands,
  format: command,
  services,
  projects: z
    .array(projectSchema)
    .max(MAX_PROJECTS)
    .refine((projects) => new Set(projects.map(({ path }) => path)).size === projects.length, 'names a folder twice')
    .default([]),
  learning: z.boolean().default(true),
  proof: z.enum(['preferred', 'required']).default('preferred'),
  review_mode: reviewModeSchema.default('standard'),
  plan_approval: z.boolean().default(false),
  push_approval: z.enum(['never', 'outsiders', 'always']).default('outsiders'),
  stages: z
    .strictObject(Object.fromEntries(selectableStageSchema.options.map((name) => [name, optionalStage])))
    .prefault({}),
  models: z.record(z.string(), text).default({}),
  limits: limitsSchema.prefault({}),
  scope: paths,
  protected_paths: paths,
  branch_prefix: text.max(100).default('agent/'),
  base: text.max(200).nullable().default(null),
  commit_template: text.nullable().default(null),
  other_pull_requests: z.enum(['off', 'skipped', 'review']).default('off'),
  max_open_pull_requests: z.int().positive().default(10),
  min_role: z.enum(['write', 'maintain', 'admin']).default('write'),
  allowed_users: z.array(text.max(100)).max(200).default([]),
});
export type Settings = z.infer<typeof settingsSchema>;
