import {
  checkFetch,
  checkMergeRules,
  checkPush,
  checkRules,
  checkSecondPush,
  checkSettings,
  checkSigning,
} from './branch.ts';
import { checkCheckRun, checkRerun, checkRetry } from './check-run.ts';
import { Blocked, Checklist, type Line } from './checklist.ts';
import { CleanUp } from './clean-up.ts';
import type { SelftestDeps } from './context.ts';
import { checkComment, checkIssue, checkMentions, checkPull, checkReview } from './conversation.ts';
import { checkDelivery, checkRedelivery } from './deliveries.ts';
import {
  checkAddress,
  checkApp,
  checkDashboard,
  checkEvents,
  checkInstallation,
  checkPermission,
} from './registration.ts';

/** Tries the App on one repository, and cleans up, also after a failure or an abort. Returns a line for each check. */
export async function runSelftest(deps: SelftestDeps): Promise<Line[]> {
  const list = new Checklist(deps.signal, deps.onCheck);
  const cleanUp = new CleanUp();

  const registered = await list.check('App', deps, checkApp);
  await list.check('Events', registered, checkEvents);
  await list.check('Webhook address', registered, checkAddress);
  await list.check('Dashboard', registered, checkDashboard);
  const installed = await list.check('Installation', registered, (found) => checkInstallation(found, cleanUp));
  let permitted = installed;
  for (const [name, level] of Object.entries(deps.manifest.default_permissions)) {
    const granted = await list.check(`Permission ${name}`, installed, (found) => checkPermission(found, name, level));
    if (granted instanceof Blocked && level === 'write') permitted = granted;
  }

  const configured = await list.check('Settings', permitted, checkSettings);
  await list.check('Branch rules', configured, checkRules);
  await list.check('Merge rules', configured, checkMergeRules);
  await list.check('Mentions', configured, checkMentions);
  const fetched = await list.check('Fetch', configured, checkFetch);

  const withIssue = await list.check('Issue', fetched, checkIssue);
  await list.check('Comment', withIssue, checkComment);
  const pushed = await list.check('Push', withIssue, checkPush);
  const advanced = await list.check('Second push', pushed, checkSecondPush);
  const signed = await list.check('Signing', advanced, checkSigning);
  const newest = [signed, advanced].find((each) => !(each instanceof Blocked)) ?? pushed;
  const withPull = await list.check('Pull request', newest, checkPull);
  await list.check('Review', withPull, checkReview);
  const withCheck = await list.check('Check run', withPull, checkCheckRun);

  const delivered = await list.check('Webhooks', withIssue, checkDelivery);
  await list.check('Redelivery', delivered, checkRedelivery);
  const answered = await list.check('Server', delivered instanceof Blocked ? delivered : withCheck, checkRerun);
  await list.check('Retry button', answered, checkRetry);

  deps.onCheck('Clean-up');
  return [...list.lines, { subject: 'Clean-up', ...(await cleanUp.run()) }];
}
