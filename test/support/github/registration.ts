// Registering the App from a manifest: the owner's browser posts it, and the code is then exchanged for credentials.
import { randomUUID } from 'node:crypto';
import { found, Reply, routes } from './basics.ts';
import * as accountJson from './json/accounts.ts';

export const NEW_APP_PATH = /^(\/organizations\/[\w-]+)?\/settings\/apps\/new$/;

/** The owner confirms, and GitHub's page links to the callback, so that a test chooses when to go there. */
export function confirmManifest(github, { url, bytes }) {
  const manifest = JSON.parse(new URLSearchParams(bytes.toString()).get('manifest'));
  const code = randomUUID();
  github.manifestCodes.add(code);
  const callback = `${manifest.redirect_url}?${new URLSearchParams({ code, state: url.searchParams.get('state') })}`;
  const page = `<link rel="icon" href="data:,"><a href="${callback}">Create GitHub App</a>`;
  return new Reply(200, Buffer.from(page), { 'content-type': 'text/html' });
}

function convert({ github, code }) {
  found(github.manifestCodes.delete(code) || null);
  const { auth, hooks, oauth } = github;
  return {
    ...accountJson.app(github),
    pem: auth.privateKey,
    webhook_secret: hooks.secret,
    client_secret: oauth.clientSecret,
  };
}

export const registrationRoutes = routes('nothing', { 'POST /app-manifests/:code/conversions': convert }, '');
