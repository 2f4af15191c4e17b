import { Description } from './description.ts';

const ANY_ERROR = { $ref: 'github#/components/schemas/basic-error' };

const description = new Description('@octokit/openapi', 'ajv');
let operations: ReturnType<typeof listOperations> | undefined;

/** Returns a line for each way in which a request, or its reply, departs from GitHub's description of the REST API. */
export function restMismatches({ method, restPath, query, body, status, reply }) {
  operations ??= listOperations();
  // The root folder is the one case of an empty parameter.
  const path = restPath.replace(/\/contents\/?$/, '/contents/.');
  const operation = operations.find((each) => each.method === method.replace('HEAD', 'GET') && each.pattern.test(path));
  if (!operation) return [`${method} ${restPath}: GitHub has no such operation`];
  return [
    ...queryErrors(operation, query).map((error) => `query: ${error}`),
    ...bodyErrors(operation, body).map((error) => `request: ${error}`),
    ...replyErrors(operation, status, reply).map((error) => `reply ${status}: ${error}`),
  ].map((line) => `${method} ${operation.template} ${line}`);
}

/** The most literal first, so that `/issues/comments` wins over `/issues/{issue_number}`. */
function listOperations() {
  const literalLength = ({ template }) => template.replace(/\{[^}]+\}/g, '').length;
  return Object.entries(description.part('paths'))
    .flatMap(([template, methods]) =>
      Object.entries(methods).map(([method, operation]) => {
        const parameters = (operation.parameters ?? []).map((each) => description.follow(each));
        return {
          ...operation,
          method: method.toUpperCase(),
          template,
          parameters,
          pattern: patternOf(template, parameters),
        };
      }),
    )
    .sort((one, other) => literalLength(other) - literalLength(one));
}

function patternOf(template, parameters) {
  const spansSlashes = (name) => parameters.some((each) => each.name === name && each['x-multi-segment']);
  const source = template.replace(/\/\{([^}]+)\}/g, (_, name) => (spansSlashes(name) ? '/.+' : '/[^/]+'));
  return new RegExp(`^${source}/?$`);
}

function queryErrors({ parameters }, query) {
  const known = parameters.filter((each) => each.in === 'query');
  const missing = known
    .filter(({ name, required }) => required && !(name in query))
    .map(({ name }) => `${name} is required`);
  const wrong = Object.entries(query).flatMap(([name, text]) => {
    const schema = known.find((each) => each.name === name)?.schema;
    if (!schema) return [`${name} is unknown`];
    return description.errors(schema, fromText(text, schema)).map((error) => `${name} ${error}`);
  });
  return [...missing, ...wrong];
}

function fromText(text, { type }) {
  if (type === 'integer' || type === 'number') return Number(text);
  return type === 'boolean' && ['true', 'false'].includes(text) ? text === 'true' : text;
}

/** The schemas allow any extra field, as GitHub does, which would let a misspelt one go unseen. */
function bodyErrors({ requestBody }, body) {
  if (body === undefined) return requestBody?.required ? ['a body is required'] : [];
  const schema = requestBody?.content['application/json']?.schema;
  if (!schema) return Object.keys(body).map((name) => `${name} is unknown`);
  const target = description.follow(schema);
  const { properties } = target.else ?? target;
  const unknown = properties ? Object.keys(body ?? {}).filter((name) => !Object.hasOwn(properties, name)) : [];
  return [...unknown.map((name) => `${name} is unknown`), ...description.errors(schema, body)];
}

/** Any operation can be refused or fail, though few say so. Raw files and diffs have no schema. */
function replyErrors({ responses }, status, reply) {
  if (Buffer.isBuffer(reply)) return [];
  const documented = description.follow(responses[status]);
  if (!documented && status < 400) return ['GitHub never answers with this status'];
  const schema = documented?.content?.['application/json']?.schema ?? (status >= 400 && ANY_ERROR);
  if (schema) return description.errors(schema, reply);
  return reply === undefined ? [] : ['GitHub sends no body'];
}
