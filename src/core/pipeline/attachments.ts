import { nodesOf, parseMarkdown, withoutComments } from '../../lib/markdown.ts';
import { ASSET_PATH, type Attachment, FILE_PATH, IMAGE_HOSTS, isFile } from '../task/attachment.ts';
import type { Kind } from '../task/routes.ts';
import type { State } from '../task/state.ts';
import type { Brief } from '../task/task.ts';
import { markDone, undo } from './transitions.ts';

/** This is far more than are ever fetched, so that the surplus is still reported as too many. */
const MAX_ADDRESSES = 100;

/** Matches an `<img>` source, which it captures, or a bare URL in raw HTML. */
const HTML_ADDRESS =
  /<img\b[^<>]{0,2000}?\ssrc\s{0,20}=\s{0,20}["']?\s{0,20}([^\s"'<>]{1,2000})|https?:\/\/[^\s"'<>()[\]|]{1,2000}/gi;
const TRAILING_PUNCTUATION = /[.,;:!?*_~]{1,10}$/;

/** Returns the address of every image in the texts, on any host, and of every link that looks like a GitHub upload. */
export function findAddresses(texts: readonly string[]): string[] {
  return [...new Set(texts.flatMap(addressesIn))].slice(0, MAX_ADDRESSES);
}

function findImages(texts: readonly string[]): string[] {
  return findAddresses(texts).filter((address) => !isFile(address));
}

function addressesIn(text: string): string[] {
  const { tree } = parseMarkdown(text);
  const urlsByLabel = new Map(
    nodesOf(tree, 'definition')
      .reverse()
      .map(({ identifier, url }) => [identifier, url]),
  );
  return nodesOf(tree, 'image', 'imageReference', 'link', 'linkReference', 'html').flatMap((node) => {
    if (node.type === 'html') return addressesInHtml(node.value);
    const address = 'url' in node ? node.url : urlsByLabel.get(node.identifier);
    return address && (node.type.startsWith('image') || isUpload(address)) ? address : [];
  });
}

function addressesInHtml(html: string): string[] {
  return [...withoutComments(html).matchAll(HTML_ADDRESS)].flatMap(([link, source]) => {
    const address = (source ?? link.replace(TRAILING_PUNCTUATION, '')).replaceAll('&amp;', '&');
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

/** Lists a new task's images. Those from the requester come first, since only the first few are fetched. */
export function attachmentsOf({ brief, kind, guidance, images, seen }: AttachmentSources): Attachment[] {
  const fromRequester = [...images, ...findImages([...guidance, ...brief.remarks.map(({ text }) => text)])];
  // A review or update can start automatically and is about code, so fetch only the requester's own attachments.
  const isAboutCode = kind === 'review' || kind === 'update';
  return [...new Set([...fromRequester, ...findImages([brief.body, brief.discussion])])].flatMap((address) => {
    const known = seen.find((each) => each.address === address && each.description !== null);
    return known ?? (isAboutCode && !fromRequester.includes(address) ? [] : untried(address));
  });
}

/** When a person resumes the task, queues the images in the new texts and those that could not be read before. */
export function requeueAttachments(state: State, texts: readonly string[]): State {
  // Earlier releases listed attached files here too.
  const known = state.attachments
    .filter(({ address }) => !isFile(address))
    .map((each) => (each.description === null ? untried(each.address) : each));
  const added = findImages(texts).filter((address) => !known.some((each) => each.address === address));
  const attachments = [...added.map(untried), ...known];
  return attachments.some(({ description }) => description === null)
    ? undo({ ...state, attachments }, 'vision')
    : { ...state, attachments };
}

export function afterVision(state: State, attachments: Attachment[]): State {
  const sawAny = attachments.some(({ description }) => description !== null);
  return markDone({ ...state, attachments }, 'vision', sawAny ? null : 'No attachment could be read.');
}

function untried(address: string): Attachment {
  return { address, description: null, unread: null };
}
