import { html } from '../../html.ts';

/**
 * While a page holds an element marked `data-live`, this fetches the page again and patches in what differs. Nodes that
 * stay are not touched, so open sections, typed text, focus and scroll stay too. That needs an `id` on whatever holds
 * such state, and on its ancestors where their siblings come and go.
 */
export const LIVE_SCRIPT = html`
const EVERY_MS = 2000;

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === 'open' || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
  const wanted = new Set([...fresh.children].map(({ id }) => id));
  for (const child of [...old.children]) if (child.id && !wanted.has(child.id)) child.remove();
  const kept = new Map([...old.children].map((child) => [child.id, child]));
  let cursor = old.firstChild;
  for (const child of [...fresh.childNodes]) {
    const match = child.id ? kept.get(child.id) : !cursor?.id && cursor;
    if (match?.nodeName !== child.nodeName) {
      old.insertBefore(child, cursor);
      continue;
    }
    dropFrom(cursor, match);
    patch(match, child);
    cursor = match.nextSibling;
  }
  dropFrom(cursor, null);
}

function dropFrom(node, end) {
  while (node && node !== end) {
    const next = node.nextSibling;
    node.remove();
    node = next;
  }
}

async function refresh(address) {
  const response = await fetch(address, { redirect: 'manual' });
  if (response.type === 'opaqueredirect' || response.status === 404) return location.assign(address);
  if (!response.ok) return;
  const fresh = new DOMParser().parseFromString(await response.text(), 'text/html');
  holdStill(() => patch(document.body, fresh.body));
}

// Not every browser anchors the scroll by itself, and Chromium's anchoring lets an update move the page.
function holdStill(change) {
  const anchor = scrollY > 0 ? document.elementFromPoint(innerWidth / 2, innerHeight / 3) : null;
  const before = anchor?.getBoundingClientRect().top;
  change();
  if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - before);
}

for (let live; (live = document.querySelector('[data-live]')); ) {
  await new Promise((resolve) => setTimeout(resolve, EVERY_MS));
  if (!document.hidden) await refresh(live.dataset.live).catch(() => {});
}
`;
