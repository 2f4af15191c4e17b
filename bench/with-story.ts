import { diagnose } from '../test/support/story/diagnose.ts';
import { Story } from '../test/support/story/story.ts';
import { World } from '../test/support/story/world.ts';

/** Runs the real App against the tests' fake servers. `nextStory` returns fresh records on the same process. */
export async function withStory<T>(
  options: object,
  act: (story: Story, nextStory: () => Story) => Promise<T>,
): Promise<T> {
  const world = await World.create(options);
  let story = new Story(world);
  try {
    await story.app.start();
    return await act(story, () => {
      story = new Story(world);
      return story;
    });
  } catch (error) {
    console.error(diagnose(story));
    throw error;
  } finally {
    await world.close();
  }
}
