import { distance } from 'fastest-levenshtein';
import { UsageError } from '../lib/usage-error.ts';
import { ENVIRONMENT_VARIABLES } from './environment.ts';
import { MODEL_VARIABLES } from './model-defaults.ts';

/** These may be relative, or start with `~`. */
export const PATH_VARIABLES = ['AGENT_DATA_DIR', 'AGENT_MODELS_FILE', 'PRIVATE_KEY_PATH'];
const ABSOLUTE_PATH_VARIABLES = ['AGENT_CONTAINER_SOCKET', 'AGENT_CODER_PATHS'];
const KNOWN = [
  ...ENVIRONMENT_VARIABLES,
  ...MODEL_VARIABLES,
  ...['AGENT_MODEL', 'AGENT_MODELS_FILE', 'OPENAI_BASE_URL', 'OPENAI_API_KEY'],
];
const MAX_TYPING_ERRORS = 2;
/** A secret may hold a `$` by chance, so only what is plainly shell syntax counts. */
const UNEXPANDED = /\$\{\w+[}:-]|^\$\(.*\)$|^\$[A-Z_]+$|^`?openssl rand /;
const UNEXPANDED_IN_PATH = /\$[{(A-Za-z_]|%\w+%/;

/** Throws a UsageError for a value that was written for a shell to read, and that no shell has read. */
export function checkValues(variables: Readonly<Record<string, string>>): void {
  for (const [name, value] of Object.entries(variables)) {
    const fault = (KNOWN.includes(name) || name.startsWith('AGENT_MODEL_')) && valueFault(name, value);
    if (fault) throw new UsageError(`${name} ${fault}`);
  }
}

/** Throws a UsageError for a misspelt name, which would leave a limit unset without a word. */
export function checkNames(names: readonly string[], file: string): void {
  for (const name of names.filter((each) => /^(AGENT|OPENAI)_/.test(each) && !KNOWN.includes(each))) {
    const meant = KNOWN.find((known) => distance(known, name) <= MAX_TYPING_ERRORS);
    // Further keys for the models file are often named like OPENAI_API_KEY_2.
    if (meant && meant !== 'OPENAI_API_KEY' && !name.startsWith('AGENT_MODEL_')) {
      throw new UsageError(`${file}: ${name} is not a setting. Change it to ${meant}, or remove it.`);
    }
  }
}

function valueFault(name: string, value: string): string | null {
  if (/^[“”„‘’]/.test(value)) return 'is in curly quotes. Use straight ones.';
  // That command line may start a shell of its own.
  if (name === 'AGENT_CODER') return null;
  const isPath = [...PATH_VARIABLES, ...ABSOLUTE_PATH_VARIABLES].includes(name);
  if ((isPath ? UNEXPANDED_IN_PATH : UNEXPANDED).test(value)) {
    return 'holds a variable or a command, which is not expanded. Write the value out.';
  }
  return isPath && /^~[^/]/.test(value) ? "starts with another user's `~`. Write the whole path." : null;
}
