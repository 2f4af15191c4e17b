// Which files and references a task reads, and when it reads them again.
import { isFile } from '../task/attachment.ts';
import { excerptsOf, type Link } from '../task/link.ts';
import { isFollowUp, type Kind } from '../task/routes.ts';
import type { State } from '../task/state.ts';
import type { Brief } from '../task/task.ts';
import { findAddresses } from './attachments.ts';
import { findReferences } from './references.ts';
import { markDone, undo } from './transitions.ts';

interface LinkSources {
  readonly brief: Brief;
  readonly kind: Kind | null;
  readonly guidance: readonly string[];
  /** Files that were passed along with the text. */
  readonly files: readonly string[];
  /** The links of earlier tasks on the same text, newest first. */
  readonly seen: readonly Link[];
}

/**
 * Lists a new task's links, the requester's first. A follow-up can start with nobody asking, so of the issue's links it
 * has only what an earlier task read.
 */
export function linksOf({ brief, kind, guidance, files, seen }: LinkSources): Link[] {
  const fromRequester = [
    ...files.map((path) => untried('file', path)),
    ...linksIn([...guidance, ...brief.remarks.map(({ text }) => text)]),
  ];
  const inIssue = linksIn([brief.title, brief.body, brief.discussion]);
  const inherited = inIssue.flatMap(
    ({ address }) => seen.find((each) => each.address === address && isRead(each)) ?? [],
  );
  return distinct([...fromRequester, ...(isFollowUp(kind) ? inherited : inIssue)]);
}

/** When a person resumes the task, queues the links in the new texts and those that could not be read before. */
export function requeueLinks(state: State, texts: readonly string[]): State {
  const failed = state.links.filter((link) => !isRead(link)).map(({ type, address }) => untried(type, address));
  const links = distinct([...state.links.filter(isRead), ...linksIn(texts), ...failed]);
  return links.some(({ parts }) => parts === null) ? undo({ ...state, links }, 'links') : state;
}

export function afterLinks(state: State, links: Link[]): State {
  const hasOutsiderText = state.hasOutsiderText || links.some(({ fromOutsider }) => fromOutsider);
  return markDone({ ...state, links, hasOutsiderText }, 'links');
}

function linksIn(texts: readonly string[]): Link[] {
  const files = findAddresses(texts).filter(isFile);
  return [
    ...files.map((each) => untried('file', each)),
    ...findReferences(texts).map((each) => untried('reference', each)),
  ];
}

function isRead(link: Link): boolean {
  return link.parts?.length === 0 || excerptsOf([link]).length > 0;
}

function distinct(links: readonly Link[]): Link[] {
  return links.filter((link, i) => links.findIndex(({ address }) => address === link.address) === i);
}

function untried(type: Link['type'], address: string): Link {
  return { type, address, parts: null, fromOutsider: false };
}
