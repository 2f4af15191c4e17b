// Joins the pieces in which Chat Completions streams the fields that endpoints have added to it.
import { z } from 'zod';
import type { Body } from './json.ts';

/** For each type of block that arrives in pieces, the field that grows. Any other block arrives whole. */
const GROWING_FIELDS = new Map<unknown, string>([
  ['reasoning.text', 'text'],
  ['reasoning.summary', 'summary'],
  ['thinking', 'thinking'],
  ['text', 'text'],
]);

const blockSchema = z.looseObject({}).catch({});

/** Adds one event's fields to those that came before it. */
export function joinFields(fields: Body, pieces: Body): Body {
  const joined = Object.entries(pieces)
    .filter(([, piece]) => piece !== null)
    .map(([field, piece]) => [field, join(fields[field], piece)]);
  return { ...fields, ...Object.fromEntries(joined) };
}

/** Appends to `blocks`, and merges the pieces of one block, because a signature holds only for its whole text. */
export function appendBlocks(blocks: unknown[], pieces: readonly unknown[]): unknown[] {
  for (const piece of pieces) {
    const merged = mergeBlock(blockSchema.parse(blocks.at(-1)), blockSchema.parse(piece));
    if (merged) blocks[blocks.length - 1] = merged;
    else blocks.push(piece);
  }
  return blocks;
}

function join(previous: unknown, piece: unknown): unknown {
  if (typeof previous === 'string' && typeof piece === 'string') return previous + piece;
  if (Array.isArray(piece)) return appendBlocks(Array.isArray(previous) ? previous : [], piece);
  return piece ?? previous;
}

/** Returns null if the piece starts another block. Text that follows a signature does, whatever its index. */
function mergeBlock(block: Body, piece: Body): Body | null {
  const field = GROWING_FIELDS.get(piece.type);
  if (field === undefined || piece.type !== block.type || (piece.index ?? block.index) !== block.index) return null;
  if (block.signature && piece[field] && piece.signature !== block.signature) return null;
  const given = Object.entries(piece).filter(([, value]) => value !== null && value !== '');
  return { ...block, ...Object.fromEntries(given), [field]: join(block[field], piece[field]) };
}
