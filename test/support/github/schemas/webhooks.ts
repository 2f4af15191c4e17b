import { Description } from './description.ts';

const description = new Description('@octokit/openapi-webhooks', 'ajv/dist/2020.js');

/** Returns a line for each way in which a payload departs from GitHub's schema for its event and action. */
export function webhookMismatches(event, payload) {
  const name = [event, payload.action].filter(Boolean).join('-').replaceAll('_', '-');
  const schema = description.part('webhooks')[name]?.post.requestBody.content['application/json'].schema;
  const errors = schema ? description.errors(schema, payload) : ['GitHub sends no such event'];
  return errors.map((error) => `webhook ${name}: ${error}`);
}
