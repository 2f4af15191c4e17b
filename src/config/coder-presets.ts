import { GATEWAY_URL } from '../sandbox/types.ts';

/**
 * A command-line agent that the operator has named for the code stage. In `argv`, `env` and `files`, `{token}` stands
 * for the gateway's key, `{model}` for the model's id, `{window}` for its size and `{task}` for the file that holds the
 * task. `GATEWAY_URL` works in the first two.
 */
export interface Coder {
  /** Safe to post: a preset's name, or a program's without its folder. */
  readonly name: string;
  /** The program first. It also gets the task on standard input. */
  readonly argv: readonly [string, ...string[]];
  readonly env: Readonly<Record<string, string>>;
  /** Written before it starts, by their paths in its home. */
  readonly files: Readonly<Record<string, string>>;
  /** Arguments with which it starts and ends without a model. Null when none are known. */
  readonly probe: readonly string[] | null;
  /** Files and folders of the host that it needs besides its installation. */
  readonly paths: readonly string[];
  /** For one attempt, with the runs that mend its slips. */
  readonly minutes: number;
}

export type Preset = Pick<Coder, 'argv' | 'env' | 'files'>;

/** Every agent gets these. Each vendor's client library finds the gateway by them. */
export const COMMON_VARIABLES: Coder['env'] = {
  OPENAI_BASE_URL: `${GATEWAY_URL}/v1`,
  OPENAI_API_KEY: '{token}',
  ANTHROPIC_BASE_URL: GATEWAY_URL,
  ANTHROPIC_API_KEY: '{token}',
  GOOGLE_GEMINI_BASE_URL: GATEWAY_URL,
  GEMINI_API_KEY: '{token}',
  AGENT_MODEL: '{model}',
  AGENT_TASK_FILE: '{task}',
  DO_NOT_TRACK: '1',
  NO_COLOR: '1',
};

const CODEX_SETTINGS = [
  'model_provider="redgreen"',
  `model_providers.redgreen={name="Redgreen",base_url="${GATEWAY_URL}/v1",env_key="OPENAI_API_KEY",wire_api="responses"}`,
  `openai_base_url="${GATEWAY_URL}/v1"`,
  `chatgpt_base_url="${GATEWAY_URL}/"`,
  'model_context_window={window}',
  'web_search="disabled"',
  'check_for_update_on_startup=false',
  'analytics.enabled=false',
  'feedback.enabled=false',
  'otel.exporter="none"',
  'otel.metrics_exporter="none"',
  'features.apps=false',
  'features.plugins=false',
  'features.image_generation=false',
  // A login shell would reset the path that leads to the repository's programs.
  'allow_login_shell=false',
];

const CLAUDE_MODELS = ['DEFAULT_OPUS', 'DEFAULT_SONNET', 'DEFAULT_HAIKU', 'SMALL_FAST'];

const GEMINI_SETTINGS = {
  general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
  privacy: { usageStatisticsEnabled: false },
  telemetry: { enabled: false },
  security: { auth: { selectedType: 'gemini-api-key' } },
  tools: { exclude: ['google_web_search', 'web_fetch'] },
};

/** Each turns off its own sandbox and its questions, since it runs in ours and nobody is there to answer. */
export const CODER_PRESETS: Readonly<Record<string, Preset>> = {
  codex: {
    argv: [
      'codex',
      ...['exec', '--dangerously-bypass-approvals-and-sandbox', '--skip-git-repo-check', '--ephemeral'],
      ...CODEX_SETTINGS.flatMap((setting) => ['--config', setting]),
      ...['--model', '{model}', '-'],
    ],
    env: {},
    files: {},
  },
  claude: {
    argv: [
      'claude',
      ...['--print', '--dangerously-skip-permissions', '--model', '{model}'],
      ...['--disallowedTools', 'WebSearch,WebFetch'],
    ],
    env: {
      ...Object.fromEntries(CLAUDE_MODELS.map((role) => [`ANTHROPIC_${role}_MODEL`, '{model}'])),
      CLAUDE_CODE_SUBAGENT_MODEL: '{model}',
      CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: '1',
      DISABLE_TELEMETRY: '1',
      DISABLE_ERROR_REPORTING: '1',
      DISABLE_AUTOUPDATER: '1',
    },
    files: {},
  },
  gemini: {
    argv: ['gemini', '--yolo', '--model', '{model}'],
    env: { GEMINI_CLI_TRUST_WORKSPACE: 'true' },
    files: { '.gemini/settings.json': JSON.stringify(GEMINI_SETTINGS) },
  },
  aider: {
    argv: [
      'aider',
      ...['--model', 'openai/{model}', '--weak-model', 'openai/{model}', '--message-file', '{task}'],
      ...['--yes-always', '--no-pretty', '--no-stream', '--no-fancy-input', '--no-show-model-warnings'],
      ...['--no-auto-commits', '--no-dirty-commits', '--no-gitignore', '--no-detect-urls'],
      ...['--no-analytics', '--no-check-update', '--no-show-release-notes'],
    ],
    env: { OPENAI_API_BASE: `${GATEWAY_URL}/v1`, LITELLM_LOCAL_MODEL_COST_MAP: 'True' },
    files: {},
  },
};
