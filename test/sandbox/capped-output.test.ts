import fc from 'fast-check';
import { CappedOutput } from '../../src/sandbox/capped-output.ts';

test('keeps all that fits, and else the head and the tail, however the bytes arrive', () => {
  const chunks = fc.array(fc.uint8Array({ maxLength: 30 }));
  const property = fc.property(chunks, fc.nat(60), (parts, limit) => {
    const output = new CappedOutput(limit);
    for (const part of parts) output.add(Buffer.from(part));

    const all = Buffer.concat(parts);
    const ends = [all.subarray(0, Math.ceil(limit / 2)), all.subarray(all.length - Math.floor(limit / 2))];
    expect(output.truncated).toBe(all.length > limit);
    expect(output.toBuffer()).toEqual(all.length > limit ? Buffer.concat(ends) : all);
  });
  fc.assert(property, { seed: 1, numRuns: 500 });
});
