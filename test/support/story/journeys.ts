// Steps that many stories share.

/** Labels the fixture's issue and lets the model solve it. Returns the pull request. */
export async function fixedIssue(github, model, app) {
  const { reproduce, fix } = github.repo.fixture;
  model.on('reproduce', reproduce).on('code', fix);
  const issue = github.repo.askForFix();
  await app.settled();
  if (!issue.pull) throw new Error(`Expected a pull request for #${issue.number}`);
  return issue.pull;
}

/** Comments on an issue or a pull request. Returns the text of the comments that Redgreen added in answer. */
export async function answerTo(thread, text, app) {
  const earlier = thread.botCommentCount;
  thread.comment(text);
  await app.settled();
  return thread.readBotComments(earlier).join('\n');
}
