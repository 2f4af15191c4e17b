import type { CodeGraph, MappedFile, Passage } from '../graph.ts';
import { damped, type Issue } from '../issue.ts';
import { pairsOf } from '../summary.ts';
import { append, Tally } from '../tally.ts';
import { keyOf, phrasesOf, wordsOf } from '../terms.ts';
import { qualifiedName } from '../types.ts';
import type { WordMatches } from './words.ts';

/** The longest file name that is looked for, in words. */
const MAX_NAME_WORDS = 5;

const IDENTIFIER = /(?<![\w$])[A-Za-z_$][\w$]{0,120}/g;
/** `Model.save`, `Model::save`, `Model#save` or `Model().save`. */
const QUALIFIED = /(?<![\w$])([\w$]{1,120})(?:\(\))?(?:\.prototype)?(?:\.|::|#)(?=([\w$]{1,120}))/g;
const COMPOUND = /[a-z0-9][A-Z]|_|[A-Z]{2}[a-z]/;
/** How surely a word that is not written as code means a definition. */
const CAPITALISED_CONFIDENCE = 0.6;
const PLAIN_CONFIDENCE = 0.15;

/** A quotation is certain once it has this many phrases that no other file has. */
const SURE_PHRASES = 4;
/** This is subtracted from a quotation's score, because one shared phrase is mostly chance. */
const CHANCE_DISCOUNT = 0.5;

export const README = /^readme(\.\w+)?$/i;
/** In a short README, the commonest word may be there by chance. */
const SURE_README_USES = 10;

/** Scores each file by the issue's words in its path. A word that few paths have counts more. */
export function pathWords(graph: CodeGraph, issue: Issue): Tally<MappedFile> {
  const held = graph.files.flatMap((file) => {
    const words = file.module.flatMap((part) => wordsOf(part.replaceAll('-', '_')));
    const keys = new Set(words.flatMap(graph.split).filter((key) => issue.terms.has(key)));
    return [...keys].map((key) => ({ file, key }));
  });
  const tally = new Tally<MappedFile>();
  for (const [key, holders] of Map.groupBy(held, ({ key }) => key)) {
    const { weight = 0, word } = issue.terms.get(key) ?? {};
    const sources = holders.filter(({ file }) => file.kind === 'source').length;
    const rarity = Math.log(1 + Math.max(graph.sources.length, 1) / Math.max(sources, 1));
    for (const { file } of holders) tally.add(file, weight * rarity, word);
  }
  return tally;
}

/**
 * Scores files whose whole name appears in the issue, as `no-unused-vars` or "custom parse format". A common word
 * counts for little.
 */
export function fileNames(graph: CodeGraph, issue: Issue, { rarity }: WordMatches): Tally<MappedFile> {
  const [inTitle, inBody] = [joinedWords(issue.title), joinedWords(issue.body)];
  const named = Map.groupBy(graph.files, nameOf);
  const sourcesNamed = (name: string): number => named.get(name)?.filter(({ kind }) => kind === 'source').length ?? 0;
  const namesInBody = Math.max(
    named
      .keys()
      .filter((name) => inBody.has(name) && sourcesNamed(name) > 0)
      .toArray().length,
    1,
  );

  const tally = new Tally<MappedFile>();
  for (const [name, files] of named) {
    const prominence = inTitle.has(name) ? 1 : inBody.has(name) ? 1 / Math.sqrt(namesInBody) : 0;
    if (prominence === 0 || graph.split(name).length === 0) continue;
    const value = (prominence * rarity(graph.split(name)[0]) ** 2) / Math.sqrt(Math.max(sourcesNamed(name), 1));
    for (const file of files) tally.raise(file, value, file.module.at(-1));
  }
  return tally;
}

/**
 * Scores source files by how often the README uses their name, from 0 to 1. Nearly every issue says the project's name,
 * and seldom means the file that is named after it.
 */
export function projectNames({ files, sources, split }: CodeGraph): Tally<MappedFile> {
  const terms = files.find(({ path }) => README.test(path))?.summary.terms ?? [];
  const uses = new Tally<number | undefined>();
  for (let at = 0; at < terms.length; at += 3) uses.add(terms[at], terms[at + 2] as number);
  const most = uses.keys().reduce((max: number, key) => Math.max(max, uses.of(key)), SURE_README_USES);

  const tally = new Tally<MappedFile>();
  for (const file of sources) tally.add(file, uses.of(split(file.module.at(-1) ?? '')[0]) / most);
  return tally;
}

/** Without letter case, separators or a plural's s. */
export function nameOf({ module }: MappedFile): string {
  return (module.at(-1) ?? '')
    .toLowerCase()
    .replace(/[^\p{L}\p{N}]/gu, '')
    .replace(/s$/, '');
}

function joinedWords(text: string): Set<string> {
  const words = text.toLowerCase().match(/[a-z0-9]{1,60}/g) ?? [];
  const runs = words.flatMap((_, start) =>
    Array.from({ length: MAX_NAME_WORDS }, (_, extra) => words.slice(start, start + extra + 1).join('')),
  );
  return new Set(runs.map((run) => run.replace(/s$/, '')));
}

/** The definitions that the issue names. Those with one name share its weight, unless a qualifier picks among them. */
export function namedDefinitions(graph: CodeGraph, { title, body }: Issue): Tally<Passage> {
  const weights = namesIn(`${title}\n${body}`).scale(damped);
  const qualifiers = Map.groupBy(`${title}\n${body}`.matchAll(QUALIFIED), ([, , name]) => name);

  const tally = new Tally<Passage>();
  for (const name of weights.keys()) {
    const all = graph.definitionsOf(name);
    const writtenOwners = new Set(qualifiers.get(name)?.map(([, owner]) => owner?.toLowerCase()));
    const qualified = all.filter(({ file, definition }) =>
      [definition?.owner, file.module.at(-1)].some((owner) => owner && writtenOwners.has(owner.toLowerCase())),
    );
    const targets = qualified.length > 0 ? qualified : all;
    for (const passage of targets) {
      tally.add(passage, weights.of(name) / targets.length, passage.definition && qualifiedName(passage.definition));
    }
  }
  return tally;
}

/** How often each word of a text is a name in the code, counting an unsure use as a part of one. */
function namesIn(text: string): Tally<string> {
  const confidence = new Tally<string>();
  for (const { 0: name, index } of text.matchAll(IDENTIFIER)) {
    const [before, after] = [text[index - 1] ?? '', text.slice(index + name.length, index + name.length + 2)];
    const isCode = COMPOUND.test(name) || /[.`:#]/.test(before) || /^(\(|\.\w)/.test(after);
    confidence.add(name, isCode ? 1 : /^[A-Z]/.test(name) ? CAPITALISED_CONFIDENCE : PLAIN_CONFIDENCE);
  }
  return confidence;
}

/** The passages whose strings the issue quotes, as it does an error message. From 0 to 1. */
export function quotations({ sources }: CodeGraph, { title, body }: Issue): Tally<Passage> {
  const phrases = [title, ...body.split('\n')].flatMap(phrasesOf);
  const quoted = new Map(phrases.map((phrase) => [keyOf(phrase), phrase]));
  const holders = new Map<number, Passage[]>();
  for (const file of sources) {
    const held = new Map(pairsOf(file.summary.phrases).filter(([key]) => quoted.has(key)));
    for (const [key, index] of held) append(holders, key, file.passages[index] as Passage);
  }
  const tally = new Tally<Passage>();
  for (const [key, passages] of holders)
    for (const each of passages) tally.add(each, 1 / passages.length, quoted.get(key));
  return tally.scale((value) => Math.min(1, Math.max(0, value - CHANCE_DISCOUNT) / SURE_PHRASES));
}
