import { createAppAuth } from '@octokit/auth-app';
import { Octokit } from '@octokit/rest';
import { APP } from './basics.ts';

const ignore = () => {};

/** Plain Octokits for the fake GitHub: one signed in as the App, one as its installation on `repo`. */
export function clientsFor({ server, record }) {
  const client = (more) =>
    new Octokit({
      baseUrl: server.api,
      authStrategy: createAppAuth,
      log: { debug: ignore, info: ignore, warn: ignore, error: ignore },
      auth: { appId: APP.id, privateKey: server.auth.privateKey, ...more },
    });
  return {
    asApp: client(),
    octokit: client({ installationId: record.installation.id }),
    at: { owner: record.owner.login, repo: record.name },
  };
}
