import { nextId, refusal } from '../../support/github/basics.ts';
import { TOKEN, useServers } from './fixture.ts';

const fixture = useServers();
const LIST = '/dashboard/repositories';

async function openList(variables) {
  const browser = (await fixture.serve(variables)).browser();
  await browser.signInWithToken(TOKEN);
  let page = await browser.open(LIST);
  while (page.text.includes('still being read')) page = await browser.open(LIST);
  return { browser, page };
}
const obstacleOf = async ({ id }) => (await fixture.store.readiness.latest(id))?.readiness.obstacle;

test('every page of repositories is read with a token for metadata only, and not again at once', async () => {
  const { github, store } = fixture;
  const [{ record }, stranger] = [fixture.createRepo(), fixture.createRepo()];
  for (let i = 0; i < 100; i++)
    github.repos.push(Object.assign(Object.create(record), { id: nextId(), name: `r${i}` }));

  const { browser } = await openList({ AGENT_ALLOWED_OWNERS: record.owner.login });
  await browser.open(LIST);

  expect(await store.repositories.named(null)).toHaveLength(101);
  expect(await store.repositories.named([stranger.id])).toEqual([]);
  expect([...github.auth.tokens.values()].map(({ permissions }) => permissions)).toEqual([{ metadata: 'read' }]);
  expect(github.requests.filter(({ path }) => path.endsWith('/app/installations'))).toHaveLength(1);
  github.repos.splice(2);
  await store.db.deleteFrom('repositories').execute();
});

test('the list catches up with webhooks that were lost, and deletes nothing', async () => {
  const repos = [fixture.createRepo(), fixture.createRepo(), fixture.createRepo()];
  const [archived, suspended, removed] = repos.map(({ record }) => record);
  const { installation } = removed;
  await openList();

  [archived.archived, suspended.installation.suspended, removed.installation] = [true, true, undefined];
  await openList();
  expect(await Promise.all(repos.map(obstacleOf))).toEqual(['archived', 'suspended', 'no-access']);

  [archived.archived, suspended.installation.suspended, removed.installation] = [false, false, installation];
  await openList();
  expect(await Promise.all(repos.map(obstacleOf))).toEqual([undefined, undefined, undefined]);
});

test('an installation that GitHub refuses is said to be missing, and hides no other', async () => {
  const refused = fixture.createRepo();
  await openList();
  const later = fixture.createRepo();
  fixture.github.faults.push(
    ({ route }) =>
      route.includes(`/installations/${refused.record.installation.id}/`) &&
      refusal(403, 'The organization has an IP allow list enabled'),
  );

  const { page } = await openList();

  expect(page).toMatchObject({ status: 200, text: expect.stringMatching(/may be incomplete.*IP allow list/) });
  expect(page.text).toContain(later.record.fullName);
  expect(await obstacleOf(refused)).toBeUndefined();
});
