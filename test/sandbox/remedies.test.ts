import { brokenBubblewrap } from '../../src/sandbox/bubblewrap/remedies.ts';

test.each([
  ['No permissions to create a new namespace', 'seccomp=deploy/seccomp.json'],
  ['No permissions to create a new namespace', 'user.max_user_namespaces'],
  ["Can't set hostname to sandbox: Operation not permitted", 'seccomp=deploy/seccomp.json'],
  ["Can't mount proc on /proc: Operation not permitted", 'systempaths=unconfined'],
  ['Failed to make / slave: Permission denied', 'apparmor=unconfined'],
  ['setting up uid map: Permission denied', 'apparmor_restrict_unprivileged_userns'],
])('"%s" is answered with %s', (complaint, cure) => {
  expect(brokenBubblewrap(`bwrap: ${complaint}\n`).message).toContain(cure);
});
