import { oneLine } from '../../lib/format.ts';
import { UsageError } from '../../lib/usage-error.ts';
import { findProgram, searchPathOf } from '../programs.ts';

const INSTALL_ARGUMENTS = {
  'apt-get': 'install -y',
  dnf: 'install -y',
  zypper: 'install -y',
  pacman: '-S',
  apk: 'add',
};

/** This names all three options, since bubblewrap reports only the first operation that is denied. */
const CONTAINER_REMEDY =
  'in a container, run as an ordinary user with the security options `seccomp=deploy/seccomp.json`, ' +
  '`apparmor=unconfined` and `systempaths=unconfined`, as the worker in compose.yaml does (under Podman, add deploy/compose.podman.yaml)';

/** The first pattern that matches bubblewrap's error applies. */
const REMEDIES: readonly (readonly [RegExp, string])[] = [
  [/setpriv|prlimit/, 'install util-linux'],
  [/Unknown option/, 'install bubblewrap 0.5 or later'],
  [
    /uid map|RTM_NEWADDR/,
    'give bwrap an AppArmor profile that allows `userns`, or run `sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0`; ' +
      'for a container, run `sudo cp deploy/apparmor /etc/apparmor.d/redgreen && sudo apparmor_parser -r /etc/apparmor.d/redgreen` ' +
      'on the host, and start it with `apparmor=redgreen` (REDGREEN_APPARMOR=redgreen for compose.yaml)',
  ],
  [/namespace/, `allow user namespaces (\`sudo sysctl user.max_user_namespaces=15000\`); ${CONTAINER_REMEDY}`],
  [/mount|pivot_root|slave|hostname/, CONTAINER_REMEDY],
];

export async function missingBubblewrap(hostEnv: NodeJS.ProcessEnv): Promise<UsageError> {
  if (process.platform !== 'linux') {
    return new UsageError(
      'Outside Linux the sandbox needs Docker or Podman: set AGENT_CONTAINER_SOCKET and AGENT_IMAGES.',
    );
  }
  const missing = 'The sandbox needs bubblewrap, and bwrap is not on PATH';
  for (const [manager, args] of Object.entries(INSTALL_ARGUMENTS)) {
    if (await findProgram(manager, searchPathOf(hostEnv))) {
      return new UsageError(`${missing}: run \`sudo ${manager} ${args} bubblewrap\`.`);
    }
  }
  return new UsageError(`${missing}: install your system's bubblewrap package.`);
}

export function brokenBubblewrap(output: string): UsageError {
  const cause = oneLine(output);
  const remedy = REMEDIES.find(([symptom]) => symptom.test(cause))?.[1] ?? "reinstall your system's bubblewrap package";
  return new UsageError(`bubblewrap does not work here (${cause}): ${remedy}.`);
}
