import { Ajv2020 } from 'ajv/dist/2020.js';
import { Description } from './description.ts';

let description: Description | undefined;

/** Gives a line for each way in which a payload departs from GitHub's schema for its event and action. */
export function webhookMismatches(event, payload) {
  description ??= new Description('@octokit/openapi-webhooks', Ajv2020);
  const name = [event, payload.action].filter(Boolean).join('-').replaceAll('_', '-');
  const schema = description.document.webhooks[name]?.post.requestBody.content['application/json'].schema;
  const faults = schema ? description.faults(schema, payload) : ['GitHub sends no such event'];
  return faults.map((fault) => `webhook ${name}: ${fault}`);
}
