import { APP } from '../github/basics.ts';
import { clientsFor } from '../github/clients.ts';
import { Story } from './story.ts';
import { World } from './world.ts';

test('a leaked secret, a push to the default branch and an unknown route are each a violation', async () => {
  const world = await World.create();
  try {
    const story = new Story(world);
    const repo = story.github.createRepo();
    const { octokit, at } = clientsFor(repo);
    await octokit.issues.create({ ...at, title: 'Harmless' });
    expect(story.violations()).toEqual([]);

    await octokit.issues.create({ ...at, title: 'Oops', body: world.model.apiKey });
    story.model.requests.push({ body: { input: world.github.hooks.secret } });
    repo.record.commit(APP.bot, 'main', { 'a.txt': '' }, 'Barge in');
    await expect(octokit.repos.listReleases(at)).rejects.toMatchObject({ status: 404 });

    expect(story.violations()).toEqual([
      'The model was sent the webhook secret',
      'GitHub was sent the model key',
      'Redgreen pushed to the default branch of calculator',
      expect.stringMatching(/^A fake server lacks a feature: GET .*releases$/),
    ]);
  } finally {
    await world.close();
  }
});
