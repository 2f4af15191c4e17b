// Evaluates a workflow's `${{ }}` as GitHub would for a pull request on Linux.
import { data, Evaluator, Lexer, Parser } from '@actions/expressions';
import type { Variables } from './documents.ts';

const MAX_EXPRESSION_CHARS = 500;
const MAX_VALUE_CHARS = 10_000;
const EXPRESSION = new RegExp(String.raw`\$\{\{(.{1,${MAX_EXPRESSION_CHARS}}?)\}\}`, 'gs');
/** Each of these can multiply the length of its arguments, so an expression may call only one. */
const GROWING_CALL = /\b(?:format|join|toJSON)\s*\(/gi;
const FALSE_VALUES = ['', 'false', '0'];

/** What an expression may read. One that reads anything else, such as a secret, has no known value. */
export interface Scope {
  /** Absent when another job computes it. */
  readonly matrix?: Readonly<Record<string, unknown>>;
  readonly env: Variables;
  readonly inputs: Readonly<Record<string, string | boolean>>;
}

export function isKnown(text: string): boolean {
  return !text.includes('${{');
}

/** Replaces each expression whose value is known, and leaves the others as they are. */
export function fill(text: string, scope: Scope): string {
  let added = 0;
  return text.replace(EXPRESSION, (written, expression: string) => {
    const value = added > MAX_VALUE_CHARS ? null : evaluate(expression, scope);
    added += value?.length ?? 0;
    return value === null || added > MAX_VALUE_CHARS ? written : value;
  });
}

export function fillAll(variables: Variables, scope: Scope): Record<string, string> {
  return Object.fromEntries(Object.entries(variables).map(([name, value]) => [name, fill(value, scope)]));
}

/** Returns null when there is no condition, or its value is not known. */
export function holds(condition: string | null, scope: Scope): boolean | null {
  if (condition === null) return null;
  const value = fill(isKnown(condition) ? `\${{${condition}}}` : condition, scope).trim();
  return isKnown(value) ? !FALSE_VALUES.includes(value) : null;
}

function evaluate(expression: string, scope: Scope): string | null {
  if ((expression.match(GROWING_CALL)?.length ?? 0) > 1) return null;
  const source = expression
    .replace(/\brunner\.os\b/gi, "'Linux'")
    .replace(/\bgithub\.event_name\b/gi, "'pull_request'")
    .replace(/\bjob\.services\.[\w-]+\.ports\[['"]?(\d+)['"]?\]/gi, '$1');
  const used = Object.entries(scope).filter(([name, value]) => value && source.toLowerCase().includes(name));
  try {
    const names = used.map(([name]) => name);
    const tree = new Parser(new Lexer(source).lex().tokens, names, []).parse();
    const context = JSON.parse(JSON.stringify(Object.fromEntries(used)), data.reviver);
    const result = new Evaluator(tree, context).evaluate();
    // A step may set a variable in a way that cannot be read here, so one that is missing is not empty.
    const isMissing = result.kind === data.Kind.Null && names.includes('env');
    return result.primitive && !isMissing ? result.coerceString() : null;
  } catch {
    return null;
  }
}
