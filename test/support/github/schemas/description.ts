// One of GitHub's OpenAPI descriptions, ready to validate values.
import fs from 'node:fs';
import { createRequire } from 'node:module';
import { toJson } from '../../http.ts';
import { cached } from './cache.ts';

const require = createRequire(import.meta.url);
const SHOWN_ERRORS = 8;
const FORMATS = {
  ...require('ajv-formats/dist/formats.js').fullFormats,
  // GitHub's own addresses for Apps hold `[bot]`, which the strict format refuses.
  email: /^[^\s@]+@[^\s@]+$/,
};

export class Description {
  #packageName;
  #dialect;
  #whole;
  #ajv;
  #parts = new Map();
  #validators = new WeakMap();

  /** `dialect` is the module of the Ajv that reads it, which is loaded only for a schema that was never compiled. */
  constructor(packageName, dialect) {
    this.#packageName = packageName;
    this.#dialect = dialect;
  }

  /** Returns the value at this path in the document. */
  part(...steps) {
    const key = steps.join('/');
    if (!this.#parts.has(key)) {
      const find = () => JSON.stringify(steps.reduce((parent, step) => parent[step], this.#document()) ?? null);
      this.#parts.set(key, JSON.parse(cached([this.#packageName, key], find)));
    }
    return this.#parts.get(key);
  }

  /** Returns what a node refers to, or else the node. */
  follow(node) {
    return node?.$ref ? this.part(...node.$ref.split('/').slice(1)) : node;
  }

  /** Validates a value as it would arrive over the wire. Returns one line for each error. */
  errors(schema, value) {
    if (!this.#validators.has(schema)) this.#validators.set(schema, this.#validatorOf(schema));
    const validate = this.#validators.get(schema);
    if (validate(JSON.parse(toJson(value) ?? 'null'))) return [];
    const lines = validate.errors.map(({ instancePath, message }) => `${instancePath || '/'} ${message}`);
    return [...new Set(lines)].slice(0, SHOWN_ERRORS);
  }

  #validatorOf(schema) {
    const code = cached([this.#packageName, schema], () => this.#compile(schema));
    const module = { exports: {} };
    new Function('require', 'module', 'formats', code)(require, module, FORMATS);
    return module.exports;
  }

  #compile(schema) {
    if (!this.#ajv) {
      const { default: Ajv, _ } = require(this.#dialect);
      const code = { source: true, optimize: false, formats: _`formats` };
      const quickToCompile = { validateSchema: false, inlineRefs: false };
      this.#ajv = new Ajv({ strict: false, allErrors: true, logger: false, formats: FORMATS, code, ...quickToCompile });
      this.#ajv.addSchema({ components: { schemas: this.#document().components.schemas } }, 'github');
    }
    return require('ajv/dist/standalone/index.js')(this.#ajv, this.#ajv.compile(schema));
  }

  #document() {
    // The packages' entry points load every edition of GitHub: hundreds of megabytes.
    const file = require.resolve(`${this.#packageName}/generated/api.github.com.json`);
    this.#whole ??= toJsonSchema(JSON.parse(fs.readFileSync(file, 'utf8')));
    return this.#whole;
  }
}

/** In place: drops prose, spells OpenAPI 3.0's `nullable` as a union, and lets references be followed from outside. */
function toJsonSchema(node) {
  if (node === null || typeof node !== 'object') return node;
  if (typeof node.description === 'string') delete node.description;
  for (const key of Object.keys(node)) node[key] = toJsonSchema(node[key]);
  if (typeof node.$ref === 'string') node.$ref = `github${node.$ref}`;
  if (typeof node.nullable !== 'boolean') return node;
  const { nullable, ...rest } = node;
  return nullable ? { if: { type: 'null' }, else: rest } : rest;
}
