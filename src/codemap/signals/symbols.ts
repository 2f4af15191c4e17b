import type { Atlas, Passage } from '../atlas.ts';
import { qualifiedName } from '../definition.ts';
import { pairsOf } from '../digest.ts';
import { damped, type Issue } from '../issue.ts';
import { append, Tally } from '../tally.ts';
import { keyOf, phrasesOf } from '../terms.ts';

const IDENTIFIER = /(?<![\w$])[A-Za-z_$][\w$]{0,120}/g;
/** `Model.save`, `Model::save`, `Model#save` or `Model().save`. */
const QUALIFIED = /(?<![\w$])([\w$]{1,120})(?:\(\))?(?:\.prototype)?(?:\.|::|#)(?=([\w$]{1,120}))/g;
const COMPOUND = /[a-z0-9][A-Z]|_|[A-Z]{2}[a-z]/;
/** How surely a word that is not written as code means a definition. */
const CAPITALISED = 0.6;
const PLAIN = 0.15;

/** The definitions that the issue names. Those with one name share its weight, unless a qualifier picks among them. */
export function namedDefinitions(atlas: Atlas, { title, body }: Issue): Tally<Passage> {
  const weights = namesIn(`${title}\n${body}`).scale(damped);
  const qualifiers = Map.groupBy(`${title}\n${body}`.matchAll(QUALIFIED), ([, , name]) => name);

  const tally = new Tally<Passage>();
  for (const name of weights.keys()) {
    const all = atlas.definitionsOf(name);
    const written = new Set(qualifiers.get(name)?.map(([, owner]) => owner?.toLowerCase()));
    const qualified = all.filter(({ file, definition }) =>
      [definition?.owner, file.module.at(-1)].some((owner) => owner && written.has(owner.toLowerCase())),
    );
    const meant = qualified.length > 0 ? qualified : all;
    for (const passage of meant) {
      tally.add(passage, weights.of(name) / meant.length, passage.definition && qualifiedName(passage.definition));
    }
  }
  return tally;
}

/** How often each word of a text is a name in the code, counting an unsure use as a part of one. */
function namesIn(text: string): Tally<string> {
  const sureness = new Tally<string>();
  for (const { 0: name, index } of text.matchAll(IDENTIFIER)) {
    const [before, after] = [text[index - 1] ?? '', text.slice(index + name.length, index + name.length + 2)];
    const isCode = COMPOUND.test(name) || /[.`:#]/.test(before) || /^(\(|\.\w)/.test(after);
    sureness.add(name, isCode ? 1 : /^[A-Z]/.test(name) ? CAPITALISED : PLAIN);
  }
  return sureness;
}

/** So many phrases that no other file has make a sure quotation. */
const SURE_PHRASES = 4;
/** One shared phrase is mostly chance. */
const CHANCE = 0.5;

/** The passages whose strings the issue quotes, as it does an error message. From 0 to 1. */
export function quotations({ sources }: Atlas, { title, body }: Issue): Tally<Passage> {
  const phrases = [title, ...body.split('\n')].flatMap(phrasesOf);
  const quoted = new Map(phrases.map((phrase) => [keyOf(phrase), phrase]));
  const holders = new Map<number, Passage[]>();
  for (const file of sources) {
    const held = new Map(pairsOf(file.digest.phrases).filter(([key]) => quoted.has(key)));
    for (const [key, index] of held) append(holders, key, file.passages[index] as Passage);
  }
  const tally = new Tally<Passage>();
  for (const [key, passages] of holders)
    for (const each of passages) tally.add(each, 1 / passages.length, quoted.get(key));
  return tally.scale((value) => Math.min(1, Math.max(0, value - CHANCE) / SURE_PHRASES));
}
