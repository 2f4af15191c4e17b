import { isDeepStrictEqual } from 'node:util';
import { z } from 'zod';
import { listOf } from './documents.ts';

/** GitHub's own limit. */
const MAX_COMBINATIONS = 256;

type Combination = Readonly<Record<string, unknown>>;

const mapping = z.record(z.string(), z.unknown());
const matrixSchema = z.object({ include: listOf(mapping), exclude: listOf(mapping) }).catchall(z.unknown());

/** Lists a matrix's combinations as GitHub does. An axis that another job computes keeps its expression as its value. */
export function combinationsOf(matrix: unknown): (Combination | undefined)[] {
  const parsed = matrixSchema.safeParse(matrix ?? {}).data;
  if (!parsed) return [undefined];
  const { include, exclude, ...axes } = parsed;
  let product: Combination[] = Object.keys(axes).length > 0 ? [{}] : [];
  for (const [axis, values] of Object.entries(axes)) {
    const choices = [values].flat().slice(0, MAX_COMBINATIONS);
    product = product.flatMap((it) => choices.map((value) => ({ ...it, [axis]: value }))).slice(0, MAX_COMBINATIONS);
  }
  const excluded = exclude.slice(0, MAX_COMBINATIONS);
  const original = product.filter((it) => !excluded.some((entry) => agrees(it, entry, Object.keys(entry))));
  const added: Combination[] = [];
  for (const entry of include.slice(0, MAX_COMBINATIONS)) {
    const sharedAxes = Object.keys(entry).filter((key) => Object.hasOwn(axes, key));
    const extended = original.filter((it) => agrees(it, entry, sharedAxes));
    for (const combination of extended) Object.assign(combination, entry);
    if (extended.length === 0) added.push(entry);
  }
  const all = [...original, ...added].slice(0, MAX_COMBINATIONS);
  return all.length > 0 ? all : [{}];
}

function agrees(a: Combination, b: Combination, keys: readonly string[]): boolean {
  return keys.every((key) => isDeepStrictEqual(a[key], b[key]));
}
