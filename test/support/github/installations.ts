// What owners do to installations, and to whole repositories.
import { account, remove } from './basics.ts';
import * as accountJson from './json/accounts.ts';

const OWNER = account('operator');
const listed = ({ id, name, fullName }) => ({ id, node_id: `R_${id}`, name, full_name: fullName, private: true });

function tell(github, event, installation, payload) {
  const sender = accountJson.user(github, OWNER);
  github.hooks.emit(event, { ...payload, installation: accountJson.installation(github, installation), sender });
}

export function setSuspended(github, installation, suspended) {
  installation.suspended = suspended;
  tell(github, 'installation', installation, { action: suspended ? 'suspend' : 'unsuspend' });
}

export function uninstall(github, installation) {
  remove(github.installations, installation);
  github.auth.expire(installation);
  tell(github, 'installation', installation, { action: 'deleted' });
}

/** Repositories are records, or anything with an `id`, a `name` and a `fullName`. */
export function selectRepositories(github, installation, { added = [], removed = [] }) {
  for (const repo of added) Object.assign(repo, { installation, addedAt: Date.now() });
  for (const repo of removed) repo.installation = undefined;
  tell(github, 'installation_repositories', installation, {
    action: added.length ? 'added' : 'removed',
    repository_selection: 'selected',
    repositories_added: added.map(listed),
    repositories_removed: removed.map(listed),
    requester: null,
  });
}

/** Only the new owner's installation gets the webhook. */
export function transfer(repo, installation) {
  const from = { organization: accountJson.organization(repo.github, repo.owner) };
  Object.assign(repo, { installation, owner: installation.owner });
  repo.emit('repository', OWNER, { action: 'transferred', changes: { owner: { from } } });
}

export function archive(repo, isArchived = true) {
  repo.archived = isArchived;
  repo.emit('repository', OWNER, { action: isArchived ? 'archived' : 'unarchived' });
}

export function deleteRepository(repo) {
  repo.emit('repository', OWNER, { action: 'deleted' });
  remove(repo.github.repos, repo);
}
