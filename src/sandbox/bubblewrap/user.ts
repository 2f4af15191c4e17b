import { hostname } from 'node:os';
import path from 'node:path';
import { writeReadableFile } from '../host-files.ts';
import { USER_ID } from '../isolation.ts';

const HOST_NAME = 'sandbox';

/** How commands come to run as an unprivileged user in namespaces of their own. */
export interface Confinement {
  readonly options: readonly string[];
  /** Goes before the command. */
  readonly wrapper: readonly string[];
  /** The user that the host sees, when it is not this process's. */
  readonly owner: number | null;
}

export function confinement(supports: (option: string) => boolean): Confinement {
  const id = String(USER_ID);
  if (process.getuid?.() !== 0) {
    const noNesting = supports('--disable-userns') ? ['--disable-userns'] : [];
    const options = ['--unshare-all', '--unshare-user', ...noNesting, '--uid', id, '--gid', id];
    return { options, wrapper: [], owner: null };
  }
  // In a user namespace that root made, any user is still root to the host's files. So root really changes user.
  return {
    options: [
      ...['ipc', 'pid', 'net', 'uts', 'cgroup-try'].map((namespace) => `--unshare-${namespace}`),
      ...['--cap-drop', 'ALL'],
      ...['CAP_SETUID', 'CAP_SETGID', 'CAP_SETPCAP'].flatMap((capability) => ['--cap-add', capability]),
    ],
    wrapper: [
      ...['setpriv', `--reuid=${id}`, `--regid=${id}`, '--clear-groups'],
      ...['--inh-caps=-all', '--bounding-set=-all', '--no-new-privs', '--'],
    ],
    owner: USER_ID,
  };
}

/** Writes the files by which programs learn who and where they are, and returns the options that show them. */
export async function provideIdentity(folder: string, home: string): Promise<string[]> {
  const files = {
    passwd: `root:x:0:0::/root:/bin/sh\nsandbox:x:${USER_ID}:${USER_ID}::${home}:/bin/sh\n`,
    group: `root:x:0:\nsandbox:x:${USER_ID}:\n`,
    hosts: `127.0.0.1 localhost ${HOST_NAME}\n::1 ip6-localhost\n`,
    'nsswitch.conf': 'passwd: files\ngroup: files\nhosts: files\n',
  };
  // A container that has the name already can keep a seccomp profile that forbids setting it, as Podman's does.
  const options = hostname() === HOST_NAME ? [] : ['--hostname', HOST_NAME];
  for (const [name, text] of Object.entries(files)) {
    await writeReadableFile(path.join(folder, name), text);
    options.push('--ro-bind', path.join(folder, name), `/etc/${name}`);
  }
  return options;
}
