// Many packages fetch a browser or a binary in an install script, from a host that the sandbox cannot reach. Unit tests
// seldom need it, and those that do fail by themselves.
import type { StepResult } from '../project.ts';
import type { Session } from '../session.ts';
import { quote } from '../shell-line.ts';

/** Both JavaScript and `grep -E` read these, in any letter case. */
const NETWORK_ERROR =
  'ENOTFOUND|EAI_AGAIN|ENETUNREACH|ECONNREFUSED|tunneling socket|could not resolve host|403 Forbidden|(status|code|response):? ?403|failed to download|download failed|not be downloaded';
const COMPILER_ERROR = 'gyp ERR! stack';
const SCRIPT_ERROR = /ELIFECYCLE|command sh -c|Command failed|YN0009|install script from/i;

/** The packages that can be told not to try. */
export const SKIP_DOWNLOADS = {
  PUPPETEER_SKIP_DOWNLOAD: 'true',
  PUPPETEER_SKIP_CHROMIUM_DOWNLOAD: 'true',
  PLAYWRIGHT_SKIP_BROWSER_DOWNLOAD: '1',
  CYPRESS_INSTALL_BINARY: '0',
  ELECTRON_SKIP_BINARY_DOWNLOAD: '1',
  CHROMEDRIVER_SKIP_DOWNLOAD: 'true',
  GECKODRIVER_SKIP_DOWNLOAD: 'true',
  SENTRYCLI_SKIP_DOWNLOAD: '1',
};

/** A shell for install scripts, under which a script that failed for want of a network has succeeded. */
const FORGIVING_SHELL = `#!/bin/sh
output=$(sh "$@" 2>&1)
status=$?
printf '%s\\n' "$output"
case $output in *${quote(COMPILER_ERROR)}*) exit $status ;; esac
printf '%s' "$output" | grep -Eiq ${quote(NETWORK_ERROR)} || exit $status
`;

export function isFailedDownload(step: StepResult): boolean {
  if (step.ok || !SCRIPT_ERROR.test(step.output)) return false;
  return step.refusedHosts.length > 0 || new RegExp(NETWORK_ERROR, 'i').test(step.output);
}

/** Calls `install` with the variables under which failed downloads do not fail it. Every other script still must pass. */
export function withoutDownloads(
  session: Session,
  install: (env: Readonly<Record<string, string>>) => Promise<StepResult>,
): Promise<StepResult> {
  return session.withScratchFolder(async (folder) => {
    const shell = `${folder}/sh`;
    await session.write(shell, Buffer.from(FORGIVING_SHELL));
    await session.execute(`chmod +x ${quote(shell)}`);
    const step = await install({ npm_config_script_shell: shell, pnpm_config_script_shell: shell });
    return session.asFallback(step, 'An install script could not download a file, so the tests run without it.');
  });
}
