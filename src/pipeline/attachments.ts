import { ASSET_PATH, type Attachment, FILE_PATH, IMAGE_HOSTS } from '../domain/attachment.ts';
import type { Kind } from '../domain/stage.ts';
import type { State } from '../domain/state.ts';
import type { Brief } from '../domain/task.ts';
import { markDone, undo } from './transitions.ts';

/** Far more than are ever fetched, so a text that has more is reported as having too many. */
const MAX_ADDRESSES = 100;

/** Without the lookahead, a long run of tildes before a backtick would be tried at every length. */
const FENCE = /^\s*(`{3,}|~{3,}(?!~))([^`]*)$/;
const CODE_SPAN = /`[^`\n]{1,2000}`/g;
const INLINE_IMAGE = /!\[[^[\]]{0,1000}\]\(\s{0,20}<?(?<inline>[^\s<>()[\]]{1,2000})/;
const LABELLED_IMAGE = /!\[(?<alt>[^[\]]{0,1000})\](?:\[(?<label>[^[\]]{0,1000})\])?/;
const TAG = /<img\b[^<>]{0,2000}?\ssrc\s{0,20}=\s{0,20}["']?\s{0,20}(?<tag>[^\s"'<>]{1,2000})/;
const LINK = /(?<link>https?:\/\/[^\s"'<>()[\]|]{1,2000})/;
const MENTION = new RegExp([INLINE_IMAGE, LABELLED_IMAGE, TAG, LINK].map(({ source }) => source).join('|'), 'gi');
const DEFINITION = /^ {0,3}\[([^[\]]{1,1000})\]:[ \t]{0,40}<?([^\s<>]{1,2000})/gm;
const PUNCTUATION = /[.,;:!?*_~]{1,10}$/;

/** Every image that the texts show, wherever it is kept, and every link that has the form of an upload to GitHub. */
export function findAddresses(texts: readonly string[]): string[] {
  return [...new Set(texts.map(withoutCode).flatMap(addressesIn))].slice(0, MAX_ADDRESSES);
}

function addressesIn(text: string): string[] {
  const defined = new Map(Array.from(text.matchAll(DEFINITION), ([, label = '', to]) => [label.toLowerCase(), to]));
  return [...text.matchAll(MENTION)].flatMap(({ groups: { inline, alt = '', label, tag, link } = {} }) => {
    const bare = link?.replace(PUNCTUATION, '');
    if (bare) return isUpload(bare) ? bare : [];
    const address = inline ?? tag ?? defined.get((label || alt).toLowerCase());
    return address?.replaceAll('&amp;', '&') ?? [];
  });
}

function isUpload(address: string): boolean {
  const url = URL.parse(address);
  return (
    url !== null && (IMAGE_HOSTS.includes(url.host) || [ASSET_PATH, FILE_PATH].some((path) => path.test(url.pathname)))
  );
}

/** Markup in code shows no image. A fence that is never closed hides nothing, since the text may be many comments. */
function withoutCode(text: string): string {
  const kept: string[] = [];
  let open: { marks: string; at: number } | null = null;
  for (const line of text.split('\n')) {
    const [, marks, info = ''] = FENCE.exec(line) ?? [];
    kept.push(line);
    if (marks && !open) open = { marks, at: kept.length - 1 };
    else if (open && marks?.startsWith(open.marks) && !info.trim()) [kept.length, open] = [open.at, null];
  }
  return kept.join('\n').replaceAll(CODE_SPAN, ' ');
}

export interface Sources {
  readonly brief: Brief;
  readonly kind: Kind | null;
  readonly guidance: readonly string[];
  /** Files that were given beside the text. */
  readonly images: readonly string[];
  /** What earlier tasks on the same text had, so that no image is paid for twice. */
  readonly seen: readonly Attachment[];
}

/** A new task's attachments. A writer's come first, since only the first few are fetched. */
export function attachmentsOf({ brief, kind, guidance, images, seen }: Sources): Attachment[] {
  const asked = [...images, ...findAddresses([...guidance, ...brief.remarks.map(({ text }) => text)])];
  // These routes can start unasked on any pull request, and are about its code.
  const isAboutCode = kind === 'review' || kind === 'update';
  return [...new Set([...asked, ...findAddresses([brief.body, brief.discussion])])].flatMap((address) => {
    const known = seen.find((each) => each.address === address && each.description !== null);
    return known ?? (isAboutCode && !asked.includes(address) ? [] : untried(address));
  });
}

/** A person resumes the task: what the guidance shows is looked at, and so is whatever could not be read before. */
export function lookAgain(state: State, guidance: string | null): State {
  const known = state.attachments.map((each) => (each.description === null ? untried(each.address) : each));
  const added = findAddresses([guidance ?? '']).filter((address) => !known.some((each) => each.address === address));
  const attachments = [...added.map(untried), ...known];
  return attachments.some(({ description }) => description === null)
    ? undo({ ...state, attachments }, 'vision')
    : state;
}

export function looked(state: State, attachments: Attachment[]): State {
  const sawAny = attachments.some(({ description }) => description !== null);
  return markDone({ ...state, attachments }, 'vision', sawAny ? null : 'No attachment could be read.');
}

function untried(address: string): Attachment {
  return { address, description: null, unread: null };
}
