import { execFile } from 'node:child_process';
import { promisify } from 'node:util';

const TIMEOUT_MS = 60_000;

/**
 * What one of the operator's programs prints, or null if it fails. It runs in the root folder, so that no project's
 * `.npmrc` or `.python-version` has a say.
 */
export function askProgram(program: string, args: readonly string[], env: NodeJS.ProcessEnv): Promise<string | null> {
  return promisify(execFile)(program, args, { env, cwd: '/', timeout: TIMEOUT_MS }).then(
    ({ stdout }) => stdout.trim(),
    () => null,
  );
}

/** A program gets the variables that it is set by, and none of Redgreen's secrets. */
export function variablesNamed(pattern: RegExp, hostEnv: NodeJS.ProcessEnv): NodeJS.ProcessEnv {
  return Object.fromEntries(Object.entries(hostEnv).filter(([name]) => pattern.test(name)));
}
