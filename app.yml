# The GitHub App's manifest, which the set-up page sends to GitHub with the webhook's and the sign-in's addresses added.
# Editing it does not change an App that is already registered: do that in the App's settings.
name: Redgreen
description: Answers an issue with a pull request whose test it saw fail, then pass.

# Workflows is left out on purpose: without it GitHub itself refuses a push that changes a workflow.
default_permissions:
  actions: read # the log of a CI job that failed on its pull request
  checks: write # the tester, reviewer and security checks
  contents: write # clone, read agent.yml and push its branches
  issues: write # the status comment, reactions and subtask issues
  merge_queues: read # hear when a merge queue waits for the checks
  metadata: read # whether the sender has write access; GitHub requires it of every App
  pull_requests: write # open pull requests and answer reviews
  statuses: read # a commit status of another CI that failed on its pull request

# GitHub sends installation events to every App, and refuses a manifest that lists them.
default_events:
  - check_run # Retry and Re-run on one check; another CI's check failing
  - check_suite # Re-run on all checks
  - issue_comment # /agent commands, mentions and answers, on issues and pull requests
  - issues # the label starts a task; removing it or closing the issue cancels one
  - merge_group # a merge queue that requires the checks
  - pull_request # the label on a bot's update; a push is checked again; a merge or a rejection is learned from
  - pull_request_review # a review that asks for changes, whose inline comments are then fetched
  - pull_request_review_comment # a mention in a review thread
  - repository # archiving, deleting or transferring cancels its tasks; a rename shows in the dashboard
  - status # another CI's commit status failing
  - workflow_run # Actions failing on its pull request, or on a bot's update
