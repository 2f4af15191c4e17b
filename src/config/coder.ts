import { basename, isAbsolute } from 'node:path';
import { UsageError } from '../lib/usage-error.ts';
import { GATEWAY_URL } from '../sandbox/types.ts';
import type { ParsedVariables } from './variables.ts';

const PIECE = /"[^"]*"|'[^']*'|[^\s"']+/g;
const WORD = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;

/** Every agent gets these variables, which point each vendor's client library at the gateway. */
const COMMON_VARIABLES: Coder['env'] = {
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
  // Codex gives up after five silent minutes, and a model on a CPU can take longer to read a prompt.
  'model_providers.redgreen.stream_idle_timeout_ms=600000',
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

/** These arguments turn off Codex's own sandbox and its prompts, since it runs unattended in our sandbox. */
const CODEX_ARGUMENTS = [
  ...['exec', '--dangerously-bypass-approvals-and-sandbox', '--skip-git-repo-check', '--ephemeral'],
  ...CODEX_SETTINGS.flatMap((setting) => ['--config', setting]),
  ...['--model', '{model}', '-'],
];

/** The arguments to suggest for programs that no longer have a preset. With none they would wait for a person. */
const REMOVED_PRESETS = new Map([
  ['claude', '--print --dangerously-skip-permissions --model {model}'],
  ['gemini', '--yolo --model {model}'],
  ['aider', '--model openai/{model} --message-file {task} --yes-always --no-auto-commits'],
]);

/**
 * The command-line agent that the operator chose for the code stage. `argv` and `env` may contain placeholders:
 * `{gateway}` (its URL), `{token}` (its key), `{model}`, `{window}` and `{task}` (the path of the task file).
 */
export interface Coder {
  /** The program's name without its folder, which is safe to post. */
  readonly name: string;
  /** The program also gets the task on standard input. */
  readonly argv: readonly [string, ...string[]];
  readonly env: Readonly<Record<string, string>>;
  /** Arguments that make it start and exit without calling a model. Null when none are known. */
  readonly probe: readonly string[] | null;
  /** Files and folders of the host that it needs besides its installation. */
  readonly paths: readonly string[];
  /** The time limit of one attempt, including the runs that fix a rejected change. */
  readonly minutes: number;
}

/** `codex`, or its path, without arguments selects the Codex preset. Anything else is a command line. */
export function readCoder(values: ParsedVariables): Coder | null {
  if (values.AGENT_CODER === undefined) return null;
  const [program, ...args] = splitCommandLine(values.AGENT_CODER);
  if (!program || (program.includes('/') && !isAbsolute(program))) {
    throw new UsageError("AGENT_CODER must be codex, or start with a program's name or absolute path.");
  }
  const paths = (values.AGENT_CODER_PATHS ?? '').split(',').flatMap((path) => path.trim() || []);
  if (!paths.every(isAbsolute)) throw new UsageError('AGENT_CODER_PATHS must be absolute paths, separated by commas.');

  const common = { name: basename(program), env: COMMON_VARIABLES, paths, minutes: values.AGENT_CODER_MINUTES };
  const preset = args.length === 0 ? common.name.toLowerCase() : '';
  if (REMOVED_PRESETS.has(preset)) {
    throw new UsageError(
      `AGENT_CODER no longer has a preset for ${preset}. Set it to a whole command line, such as "${preset} ${REMOVED_PRESETS.get(preset)}".`,
    );
  }
  if (preset !== 'codex') return { ...common, argv: [program, ...args], probe: null };
  const argv = [isAbsolute(program) ? program : preset, ...CODEX_ARGUMENTS] as const;
  return { ...common, name: preset, argv, probe: ['--version'] };
}

/** Splits at spaces outside quotes. No other shell syntax has a meaning. */
function splitCommandLine(line: string): string[] {
  if (line.replace(WORD, '').trim()) throw new UsageError('AGENT_CODER has a quote that is not closed. Close it.');
  const unquote = (piece: string): string => (/^["']/.test(piece) ? piece.slice(1, -1) : piece);
  return (line.match(WORD) ?? []).map((word) => word.replace(PIECE, unquote));
}
