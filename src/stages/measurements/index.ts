import type { MeasuredKind } from '../../core/task/measurements/index.ts';
import { check } from './check/method.ts';
import { flaky } from './flaky/method.ts';
import type { Method } from './method.ts';
import { speed } from './speed/method.ts';
import { upgrade } from './upgrade/method.ts';

const METHODS: { readonly [K in MeasuredKind]: Method<K> } = { check, upgrade, flaky, speed };

export function methodFor<K extends MeasuredKind>({ kind }: { readonly kind: K }): Method<K> {
  return METHODS[kind];
}
