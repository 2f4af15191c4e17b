// Completes scripted arguments from the JSON schema that the request offers,
// so that the product may require more fields than the interface lists.
const OPEN_VOCABULARY = ['category'];

function settle(schema, root, value) {
  if (schema.$ref)
    return settle(
      schema.$ref
        .split('/')
        .slice(1)
        .reduce((node, key) => node[key], root),
      root,
      value,
    );
  const options = (schema.anyOf ?? schema.oneOf ?? schema.allOf)?.map((option) => settle(option, root, value));
  if (!options) return schema;
  const agrees = (option) =>
    Object.entries(option.properties ?? {}).every(
      ([key, { const: only }]) => only === undefined || value?.[key] === only,
    );
  const fits = (option) => (option.type === 'null') === (value === undefined || value === null) && agrees(option);
  return options.find(fits) ?? options[0];
}

function filler(schema, root) {
  const types = [schema.type].flat();
  for (const key of ['default', 'const']) if (key in schema) return schema[key];
  if (types.includes('null')) return null;
  if (schema.enum) return schema.enum[0];
  switch (types[0]) {
    case 'object':
      return complete({}, schema, root);
    case 'array':
      return Array.from({ length: schema.minItems ?? 0 }, () => complete(undefined, schema.items, root));
    case 'boolean':
      return false;
    case 'integer':
    case 'number':
      return Math.min(Math.max(schema.minimum ?? 1, 1), schema.maximum ?? Infinity);
    default:
      return 'Nothing to add.'.padEnd(schema.minLength ?? 0, '.').slice(0, schema.maxLength);
  }
}

export function complete(value, offered = {}, root = offered, name = '') {
  const schema = settle(offered, root, value);
  if (value === undefined) return filler(schema, root);
  if (Array.isArray(value)) return value.map((item) => complete(item, schema.items, root));
  if (typeof value === 'string') {
    if (OPEN_VOCABULARY.includes(name) && schema.enum && !schema.enum.includes(value)) return schema.enum[0];
    return value.slice(0, schema.maxLength).replace(/[\ud800-\udbff]$/, '');
  }
  if (value === null || typeof value !== 'object') return value;
  const keys = new Set([...Object.keys(value), ...(schema.required ?? [])]);
  return Object.fromEntries([...keys].map((key) => [key, complete(value[key], schema.properties?.[key], root, key)]));
}
