import { nodesOf, parseMarkdown } from '../../lib/markdown.ts';
import { ASSET_PATH, type Attachment, FILE_PATH, IMAGE_HOSTS } from '../task/attachment.ts';
import type { Kind } from '../task/routes.ts';
import type { State } from '../task/state.ts';
import type { Brief } from '../task/task.ts';
import { markDone, undo } from './transitions.ts';

/** Far more than are ever fetched, so a text that has more is reported as having too many. */
const MAX_ADDRESSES = 100;

/** In raw HTML: an image's source, or any other address. */
const HTML_ADDRESS =
  /<img\b[^<>]{0,2000}?\ssrc\s{0,20}=\s{0,20}["']?\s{0,20}([^\s"'<>]{1,2000})|https?:\/\/[^\s"'<>()[\]|]{1,2000}/gi;
const PUNCTUATION = /[.,;:!?*_~]{1,10}$/;

/** Every image that the texts show, wherever it is kept, and every link that has the form of an upload to GitHub. */
export function findAddresses(texts: readonly string[]): string[] {
  return [...new Set(texts.flatMap(addressesIn))].slice(0, MAX_ADDRESSES);
}

function addressesIn(text: string): string[] {
  const { tree } = parseMarkdown(text);
  const defined = new Map(
    nodesOf(tree, 'definition')
      .reverse()
      .map(({ identifier, url }) => [identifier, url]),
  );
  return nodesOf(tree, 'image', 'imageReference', 'link', 'linkReference', 'html').flatMap((node) => {
    if (node.type === 'html') return addressesInHtml(node.value);
    const address = 'url' in node ? node.url : defined.get(node.identifier);
    return address && (node.type.startsWith('image') || isUpload(address)) ? address : [];
  });
}

function addressesInHtml(html: string): string[] {
  return [...html.matchAll(HTML_ADDRESS)].flatMap(([link, source]) => {
    const address = (source ?? link.replace(PUNCTUATION, '')).replaceAll('&amp;', '&');
    return source || isUpload(address) ? address : [];
  });
}

function isUpload(address: string): boolean {
  const url = URL.parse(address);
  return (
    url !== null && (IMAGE_HOSTS.includes(url.host) || [ASSET_PATH, FILE_PATH].some((path) => path.test(url.pathname)))
  );
}

interface AttachmentSources {
  readonly brief: Brief;
  readonly kind: Kind | null;
  readonly guidance: readonly string[];
  /** Image files that were passed along with the text. */
  readonly images: readonly string[];
  /** The attachments of earlier tasks on the same text, so that no image is described twice. */
  readonly seen: readonly Attachment[];
}

/** Lists a new task's attachments. Those from the requester come first, since only the first few are fetched. */
export function attachmentsOf({ brief, kind, guidance, images, seen }: AttachmentSources): Attachment[] {
  const asked = [...images, ...findAddresses([...guidance, ...brief.remarks.map(({ text }) => text)])];
  // These routes can start automatically on any pull request, and are about its code.
  const isAboutCode = kind === 'review' || kind === 'update';
  return [...new Set([...asked, ...findAddresses([brief.body, brief.discussion])])].flatMap((address) => {
    const known = seen.find((each) => each.address === address && each.description !== null);
    return known ?? (isAboutCode && !asked.includes(address) ? [] : untried(address));
  });
}

/** When a person resumes the task, queues the images in their guidance and those that could not be read before. */
export function requeueAttachments(state: State, guidance: string | null): State {
  const known = state.attachments.map((each) => (each.description === null ? untried(each.address) : each));
  const added = findAddresses([guidance ?? '']).filter((address) => !known.some((each) => each.address === address));
  const attachments = [...added.map(untried), ...known];
  return attachments.some(({ description }) => description === null)
    ? undo({ ...state, attachments }, 'vision')
    : state;
}

export function afterVision(state: State, attachments: Attachment[]): State {
  const sawAny = attachments.some(({ description }) => description !== null);
  return markDone({ ...state, attachments }, 'vision', sawAny ? null : 'No attachment could be read.');
}

function untried(address: string): Attachment {
  return { address, description: null, unread: null };
}
