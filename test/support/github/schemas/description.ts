// One of GitHub's OpenAPI descriptions, ready to judge values.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import addFormats from 'ajv-formats';
import { toJson } from '../../http.ts';

const SHOWN_ERRORS = 8;

export class Description {
  #ajv;
  #validators = new WeakMap();

  constructor(packageName, Ajv) {
    // The packages' entry points load every edition of GitHub: hundreds of megabytes.
    const file = createRequire(import.meta.url).resolve(`${packageName}/generated/api.github.com.json`);
    this.document = toJsonSchema(JSON.parse(fs.readFileSync(file, 'utf8')));
    const quickToCompile = { validateSchema: false, inlineRefs: false, code: { optimize: false } };
    this.#ajv = addFormats(new Ajv({ strict: false, allErrors: true, logger: false, ...quickToCompile }));
    // GitHub's own addresses for Apps hold `[bot]`, which the strict format refuses.
    this.#ajv.addFormat('email', /^[^\s@]+@[^\s@]+$/);
    this.#ajv.addSchema({ components: { schemas: this.document.components.schemas } }, 'github');
  }

  /** Gives what a node refers to, or else the node. */
  follow(node) {
    const steps = node?.$ref?.split('/').slice(1);
    return steps ? steps.reduce((parent, key) => parent[key], this.document) : node;
  }

  /** Judges a value as it would arrive over the wire. Gives one line for each fault. */
  faults(schema, value) {
    if (!this.#validators.has(schema)) this.#validators.set(schema, this.#ajv.compile(schema));
    const validate = this.#validators.get(schema);
    if (validate(JSON.parse(toJson(value) ?? 'null'))) return [];
    const lines = validate.errors.map(({ instancePath, message }) => `${instancePath || '/'} ${message}`);
    return [...new Set(lines)].slice(0, SHOWN_ERRORS);
  }
}

/** In place, spells OpenAPI 3.0's `nullable` as a union, and lets references be followed from outside the document. */
function toJsonSchema(node) {
  if (node === null || typeof node !== 'object') return node;
  for (const key of Object.keys(node)) node[key] = toJsonSchema(node[key]);
  if (typeof node.$ref === 'string') node.$ref = `github${node.$ref}`;
  if (typeof node.nullable !== 'boolean') return node;
  const { nullable, ...rest } = node;
  return nullable ? { if: { type: 'null' }, else: rest } : rest;
}
