// `docs/settings.md` is generated from the descriptions in this file.
import { z } from 'zod';
import { selectableStageSchema } from './routes.ts';
import { runtimeNameSchema } from './runtimes.ts';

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
const optionalStage = z
  .union([z.boolean(), z.literal('auto')])
  .default('auto')
  .describe('`auto` lets triage decide, but always runs `quality`, and runs `setup` when the tests cannot run');

export const reviewModeSchema = z.enum(['paranoid', 'strict', 'standard', 'relaxed', 'custom']);
export type ReviewMode = z.infer<typeof reviewModeSchema>;

const limitsSchema = z.strictObject({
  attempts: z.int().min(1).default(5).describe('Coding attempts per task'),
  minutes: z.number().positive().default(45).describe('Minutes per task'),
  usd: z.number().positive().default(5).describe('Dollars per task'),
  tokens: z.int().positive().default(3_000_000).describe('Tokens per task'),
  command_seconds: z.number().positive().default(600).describe('Seconds per command, install or test run'),
  mutation_seconds: z.number().min(0).default(60).describe('Seconds per change to find the lines that no test needs'),
  slow_suite_seconds: z
    .number()
    .positive()
    .default(60)
    .describe('A suite that takes longer runs only its affected tests until the gates have passed'),
  files: z.int().positive().default(30).describe('Changed files'),
  lines: z.int().positive().default(2000).describe('Changed lines'),
  monthly_usd: z.number().positive().nullable().default(null).describe('Dollars per month'),
  monthly_tokens: z.int().positive().nullable().default(null).describe('Tokens per month'),
  monthly_minutes: z.number().positive().nullable().default(null).describe('Minutes per month'),
});
export type Limits = z.infer<typeof limitsSchema>;

const MAX_SERVICES = 10;
const MAX_PROJECTS = 20;
export const MAX_DATABASES = 20;

const port = z
  .int()
  .min(1)
  .max(65_535)
  .nullable()
  .default(null)
  .describe('It is ready when this port accepts connections. With `use`, the usual port if unset');
const seconds = z.int().positive().max(3600).default(60).describe('How long to wait for it');
const identifier = z.string().regex(/^\w[\w.@-]{0,62}$/, 'must be at most 63 letters, digits or any of `_.@-`');
const password = z
  .string()
  .max(200)
  .regex(/^\P{Cc}*$/u, 'must be one line')
  .nullable()
  .default(null);

const commandServiceSchema = z.strictObject({
  use: z.null().optional(),
  run: text.describe('The command that starts it, in place of `use`'),
  port,
  ready: command.describe('With `run`: it is ready when this command succeeds'),
  seconds,
});
/** A service that the repository starts with its own command. */
export type CommandService = z.infer<typeof commandServiceSchema>;

export const serverSchema = z.strictObject({
  use: runtimeNameSchema
    .extract(['postgres', 'mysql', 'redis', 'mongodb'])
    .describe('A server that starts empty, at its version in `runtimes`. The name alone will do, as in `[redis]`'),
  port,
  user: identifier.nullable().default(null).describe('An account with every right, beside `postgres` or `root`'),
  password: password.describe("The account's password"),
  root_password: password.describe('MySQL: the password of `root`, if `user` is another account'),
  databases: z.array(identifier).max(MAX_DATABASES).default([]).describe('Up to 20 databases to create'),
  replica_set: identifier.nullable().default(null).describe('MongoDB: the name of a replica set of one member'),
  init: command.describe('Runs each time that the server has started, as in `npm run migrate`'),
  start: z.boolean().default(true).describe('`false` only provides its programs, for tests that start it themselves'),
  seconds,
});
/** A database server that Redgreen provides. */
export type Server = z.infer<typeof serverSchema>;

const serviceSchema = z.preprocess(
  (service) => (typeof service === 'string' ? { use: service.trim().toLowerCase() } : service),
  z.discriminatedUnion('use', [serverSchema, commandServiceSchema]),
);
export type Service = z.infer<typeof serviceSchema>;
const services = z.array(serviceSchema).max(MAX_SERVICES);

function scalarAsText(value: unknown): unknown {
  return typeof value === 'number' || typeof value === 'boolean' ? String(value) : value;
}

const MAX_VARIABLES = 100;
const env = z
  .record(z.string().regex(/^[A-Za-z_]\w{0,99}$/), z.preprocess(scalarAsText, z.string().max(2000)))
  .refine((variables) => Object.keys(variables).length <= MAX_VARIABLES, `may hold at most ${MAX_VARIABLES} variables`)
  .refine(
    (variables) => !Object.keys(variables).some((name) => /^(?:PATH|HOME|REDGREEN_.*)$/.test(name)),
    'may not set PATH, HOME or REDGREEN_*, which the sandbox sets',
  )
  .default({})
  .describe('Up to 100 variables for the build and the tests');

/** A repository and each of its projects can set the same commands. */
const commands = {
  setup: command.describe('Installs dependencies; detected if unset. Only this command has a network'),
  before_test: command.describe(
    'Runs first in each test run, as in `cp .env.example .env`. It keeps the detected build',
  ),
  build: command.describe('Runs before each test run'),
  test: command.describe('Runs the tests; detected if unset'),
  test_one: testOne.describe('Runs only the test files in `{files}`'),
  test_report: testReport.describe('The JUnit XML file or glob that the tests write'),
  lint: command.describe('Must print `path:line` for each error; detected if unset'),
  typecheck: command.describe('As `lint`'),
};

/** One project of a monorepo. It inherits none of these keys from the top level. */
export const projectSchema = z.strictObject({
  path: text
    .max(200)
    .overwrite((path) => path.replace(/^\.\/(?=.)/, '').replace(/(?<=.)\/$/, ''))
    .refine(
      (path) => path === '.' || path.split('/').every((part) => !/^\.{0,2}$|^-|\p{Cc}/u.test(part)),
      'must be a folder inside the repository, such as `web` or `.`',
    )
    .describe("The project's folder"),
  ...commands,
  services: services.default([]).describe('Up to 10 servers or programs to start before its tests'),
});

/**
 * A repository's settings, keyed as in `.github/agent.yml`. A task stores the ones that it runs under, so a new key
 * needs a default.
 */
export const settingsSchema = z.strictObject({
  enabled: z.boolean().default(true).describe('`false` opts the repository out'),
  label: text.max(50).default('agent:fix').describe('The label that starts a task'),
  image: text.max(300).nullable().default(null).describe('The container image, from `AGENT_IMAGES`'),
  runtimes: z
    .partialRecord(runtimeNameSchema, z.coerce.string().trim().min(1).max(100))
    .default({})
    .describe('A version for each runtime, as in `node: 22`; read from the repository if unset'),
  ...commands,
  env,
  format: command.describe('Formats the changed files before they are verified'),
  services: services
    .nullable()
    .default(null)
    .describe('Up to 10 servers or programs to start before the tests; detected if unset, and `[]` starts none'),
  projects: z
    .array(projectSchema)
    .max(MAX_PROJECTS)
    .refine((projects) => new Set(projects.map(({ path }) => path)).size === projects.length, 'names a folder twice')
    .default([])
    .describe('Up to 20 folders that are installed and tested separately'),
  learning: z.boolean().default(true).describe('Whether lessons are saved and recalled'),
  proof: z
    .enum(['preferred', 'required'])
    .default('preferred')
    .describe('With `required`, a task waits if no test can show the behaviour'),
  review_mode: reviewModeSchema.default('standard').describe('How strict the review gates are'),
  plan_approval: z.boolean().default(false).describe('Posts the plan and waits for `/agent approve`'),
  push_approval: z
    .enum(['never', 'outsiders', 'always'])
    .default('outsiders')
    .describe(
      'When a push waits for `/agent approve`. `outsiders`: if the model read text by someone without write access',
    ),
  stages: z
    .strictObject(Object.fromEntries(selectableStageSchema.options.map((name) => [name, optionalStage])))
    .prefault({}),
  models: z
    .record(z.string(), text)
    .default({})
    .describe('A model from the models file for each stage, as in `reviewer: careful`'),
  limits: limitsSchema.prefault({}),
  scope: paths.describe('If set, only these paths and tests may change'),
  protected_paths: paths.describe(
    'Never changed, like `.github/`, `.gitmodules`, `CODEOWNERS`, `AGENTS.md` and `CLAUDE.md`',
  ),
  branch_prefix: text.max(100).default('agent/').describe('The start of each branch name'),
  base: text.max(200).nullable().default(null).describe('The target branch, if not the default branch'),
  commit_template: text.nullable().default(null).describe('See below'),
  other_pull_requests: z
    .enum(['off', 'skipped', 'review'])
    .default('off')
    .describe("Posts skipped checks on people's pull requests, or reviews them, so that checks can be required"),
  repair_updates: z
    .boolean()
    .default(false)
    .describe('Repairs each Dependabot or Renovate pull request on which CI fails, without being asked'),
  update_bots: z
    .array(text.max(100))
    .max(20)
    .default([])
    .describe('Accounts that count as `dependabot[bot]` and `renovate[bot]` do, such as a self-hosted Renovate'),
  max_open_pull_requests: z.int().positive().default(10).describe('More tasks wait until one is merged or closed'),
  min_role: z.enum(['write', 'maintain', 'admin']).default('write').describe('The role needed to start tasks'),
  allowed_users: z.array(text.max(100)).max(200).default([]).describe('If set, only these accounts may start tasks'),
});
export type Settings = z.infer<typeof settingsSchema>;
