import { byId, nextId, now, ok, remove } from './basics.ts';
import * as threadJson from './json/threads.ts';

/** The routes for reactions to whatever `find` returns at `path`. */
export function reactionRoutes(path, find) {
  return {
    [`GET ${path}/reactions`]: (call) => find(call).reactions.map((item) => threadJson.reaction(call.repo, item)),
    [`POST ${path}/reactions`]: (call) => {
      const { reactions } = find(call);
      const earlier = reactions.find((item) => item.user === call.sender && item.content === call.body.content);
      if (earlier) return ok(threadJson.reaction(call.repo, earlier));
      reactions.push({ id: nextId(), user: call.sender, content: call.body.content, createdAt: now() });
      return threadJson.reaction(call.repo, reactions.at(-1));
    },
    [`DELETE ${path}/reactions/:reaction`]: (call) =>
      remove(find(call).reactions, byId(find(call).reactions, call.reaction)),
  };
}
