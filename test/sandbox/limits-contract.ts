import type { SandboxOptions } from '../../src/sandbox/open.ts';
import { neverAborted, sh, useSandbox } from '../support/sandbox.ts';
import { sleeper } from './fixtures.ts';

const MB = 2 ** 20;

/** Each offender goes a little past a tiny limit, and then waits for a sleep that would end by itself. */
export function limitsContract(options: Partial<SandboxOptions>) {
  const sandboxes = useSandbox({ ...options, limits: { diskBytes: 2 * MB, outputBytes: 4 * MB, processes: 24 } });
  const threads = `node --v8-pool-size=32 -e 'setTimeout(() => {}, 60_000)'`;

  test.each([
    ['forks', 'i=0; while [ $i -lt 32 ]; do $SLEEP & i=$((i+1)); done', 'raise AGENT_BOX_PROCESSES'],
    ['starts threads', threads, 'raise AGENT_BOX_PROCESSES'],
    ['prints', `head -c ${3 * MB} /dev/zero; head -c ${3 * MB} /dev/zero >&2`, 'GB of output'],
    ['writes', `head -c ${4 * MB} /dev/urandom > ~/large`, 'raise AGENT_BOX_GB'],
  ])('a command that %s too much is ended with its tree, and the sandbox goes on', async (_offence, script, cause) => {
    const [sandbox, { command, survivors }] = [await sandboxes.open(neverAborted), sleeper()];
    const result = await sh(sandbox, `SLEEP='${command}'; $SLEEP & ${script}; wait`, { maxOutputBytes: 200 });
    expect(result).toMatchObject({ exitCode: 137, stderr: expect.stringContaining(cause) });
    expect(result.stdout.length).toBeLessThanOrEqual(200);
    expect(await survivors()).toBe(0);
    expect((await sh(sandbox, 'rm -f ~/large')).exitCode).toBe(0);
  });
}
