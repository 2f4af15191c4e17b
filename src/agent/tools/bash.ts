import { posix } from 'node:path';
import { z } from 'zod';
import { spellingsIn, withoutColours } from '../../lib/text.ts';
import type { Shell } from '../../sandbox/types.ts';
import { defineTool, type Tool, type ToolSpec } from '../tool.ts';
import { argumentText } from './files.ts';

/** Linux refuses an argument over 128 KiB, and a UTF-16 unit takes up to three bytes. */
const MAX_COMMAND_LENGTH = 40_000;
/** More than the model is ever shown, so the sandbox truncates only a part that `clip` removes anyway. */
const MAX_OUTPUT_BYTES = 128 * 1024;

/** How test runners report a test that passes: Jest, Vitest and Mocha; TAP; Go; pytest; unittest and Cargo. */
const PASSING_TEST =
  /^\s{0,40}(?:[✓✔√] |PASS |ok \d|--- PASS: |=== (?:RUN|PAUSE|CONT) )| PASSED(?: +\[ *\d+%\])?$| \.\.\. ok$/;
/** A run of such lines is shown whole up to this length, so that the tests of one small file can all be seen. */
const MAX_PASSING_LINES = 12;
const KEPT_PASSING_LINES = 3;

const commandSchema = z.object({ command: argumentText(MAX_COMMAND_LENGTH).min(1) });
const commandWithServicesSchema = commandSchema.extend({
  services: z
    .boolean()
    .optional()
    .describe("Start the repository's services, such as its database, for this command. Tests may need them."),
});

export interface BashOptions {
  readonly timeoutMs: number;
  /** Absolute, relative to the checkout, or starting with `~/`. */
  readonly programFolders?: readonly string[];
  readonly env?: Readonly<Record<string, string>>;
  /** Returns a shell in which the repository's services run. They take time to start, so the model asks for them. */
  readonly serve?: (shell: Shell) => Shell;
}

/** Returns the prefix for `$PATH`, so that these folders' programs are found first. */
export function pathPrefix({ home, root }: Shell, programFolders: readonly string[]): string {
  return programFolders.map((it) => `${it.startsWith('~/') ? home + it.slice(1) : posix.resolve(root, it)}:`).join('');
}

export function bashSpec({ timeoutMs, serve }: BashOptions): ToolSpec<z.infer<typeof commandWithServicesSchema>> {
  return {
    name: 'bash',
    description: `Run a command in a new shell at the checkout's root. No network. All its processes end with it, or after ${timeoutMs / 1000} s. Keep nothing in /tmp for later.`,
    parameters: serve ? commandWithServicesSchema : commandSchema,
  };
}

export function bashTool(
  shell: Shell,
  { timeoutMs, programFolders = [], env, serve }: BashOptions,
): Tool<z.infer<typeof commandWithServicesSchema>> {
  return defineTool<z.infer<typeof commandWithServicesSchema>>({
    ...bashSpec({ timeoutMs, serve }),
    hasWorked: (result) => result.endsWith('[exit 0]'),
    changesFiles: true,
    howToSeeMore: 'Filter with grep, or redirect to ~/out and page with sed -n.',
    async run({ command, services }): Promise<string> {
      const { exitCode, stdout, stderr } = await (services && serve ? serve(shell) : shell).run({
        // Redirect stderr to stdout, so that errors stay in order with the output around them.
        argv: ['bash', '-c', `exec 2>&1; PATH=$1$PATH; shift; ${command}`, 'bash', pathPrefix(shell, programFolders)],
        env,
        timeoutMs,
        maxOutputBytes: MAX_OUTPUT_BYTES,
      });
      const output = foldPassingTests(withoutColours(`${stdout}${stderr}`).trimEnd());
      const ending = exitCode === null ? `[timed out after ${timeoutMs / 1000} s]` : `[exit ${exitCode}]`;
      const [spelling] = spellingsIn(command).keys();
      const note =
        spelling && `[The shell got ${spelling} as that text. Only edit and write turn it into the character.]`;
      return [output, note, ending].filter(Boolean).join('\n');
    },
  });
}

/** Shortens each long run of passing tests, which would cost thousands of tokens and push the failures out of view. */
export function foldPassingTests(output: string): string {
  const kept: string[] = [];
  let run: string[] = [];
  for (const line of [...output.split('\n'), '']) {
    if (PASSING_TEST.test(line)) {
      run.push(line);
      continue;
    }
    const note = `[${run.length - KEPT_PASSING_LINES} more lines of passing tests.]`;
    kept.push(...(run.length > MAX_PASSING_LINES ? [...run.slice(0, KEPT_PASSING_LINES), note] : run), line);
    run = [];
  }
  return kept.slice(0, -1).join('\n');
}
