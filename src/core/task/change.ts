import { z } from 'zod';

/** The commits that a task works against. The `fetch` stage records (pins) them, so that stages ignore later pushes. */
export const pinsSchema = z.object({
  /** The merge base: the commit on which the frozen tests are red. */
  base: z.string(),
  /** The commit that the task builds on. */
  start: z.string(),
  /** The tree that the task's own edits are measured against: that of `start`, or of its merge with the base. */
  startTree: z.string(),
  /** The default branch's tip, whose rule files are the trusted ones. */
  trusted: z.string(),
});
export type Pins = z.infer<typeof pinsSchema>;

const declaredTestSchema = z.object({ id: z.string(), reason: z.string() });
export type DeclaredTest = z.infer<typeof declaredTestSchema>;

/** The coder's reply to one inline review comment. */
const replySchema = z.object({ remark: z.number(), done: z.boolean(), text: z.string() });
export type CommentReply = z.infer<typeof replySchema>;

/** A candidate for delivery, named by its tree hash. */
export const changeSchema = z.object({
  tree: z.string(),
  title: z.string(),
  summary: z.string(),
  /** Existing tests that it changes or removes on purpose. */
  declaredTests: z.array(declaredTestSchema),
  replies: z.array(replySchema),
  /** Hosts that the egress policy blocked during the model's installs. */
  refusedHosts: z.array(z.string()).optional(),
});
export type Change = z.infer<typeof changeSchema>;

/** Everything that is needed to recreate the same commit on any machine. */
export const commitSchema = z.object({
  sha: z.string(),
  tree: z.string(),
  parents: z.array(z.string()),
  message: z.string(),
  author: z.object({ name: z.string(), email: z.string() }),
  /** Seconds since the epoch. */
  time: z.number(),
});
export type Commit = z.infer<typeof commitSchema>;

export const deliverySchema = z.object({
  branch: z.string(),
  /** The commit at the branch's tip. A host that signs commits makes its own, with the same tree. */
  head: z.string(),
  pull: z.object({ number: z.number() }).nullable(),
});
export type Delivery = z.infer<typeof deliverySchema>;
