// Runs in the browser. While a page has an element marked `data-live`, this fetches the page again and patches in the
// differences. Unchanged nodes are left alone, so open sections, typed text, focus and scroll position survive. For that,
// an element with such state needs an `id`, and so does each ancestor whose siblings can appear or disappear.

const REFRESH_MS = 2000;

function patch(old, fresh) {
  if (old.nodeType !== Node.ELEMENT_NODE) {
    if (old.data !== fresh.data) old.data = fresh.data;
    return;
  }
  patchAttributes(old, fresh);
  patchChildren(old, fresh);
}

function patchAttributes(old, fresh) {
  for (const name of new Set([...old.getAttributeNames(), ...fresh.getAttributeNames()])) {
    const value = fresh.getAttribute(name);
    if (name === 'open' || value === old.getAttribute(name)) continue;
    if (value === null) old.removeAttribute(name);
    else old.setAttribute(name, value);
  }
}

function patchChildren(old, fresh) {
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
    removeUpTo(cursor, match);
    patch(match, child);
    cursor = match.nextSibling;
  }
  removeUpTo(cursor, null);
}

function removeUpTo(node, end) {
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
  keepScrollPosition(() => patch(document.body, fresh.body));
}

// Not every browser anchors the scroll by itself, and Chromium's anchoring lets an update move the page.
function keepScrollPosition(change) {
  const anchor = scrollY > 0 ? document.elementFromPoint(innerWidth / 2, innerHeight / 3) : null;
  const before = anchor?.getBoundingClientRect().top;
  change();
  if (anchor?.isConnected) scrollBy(0, anchor.getBoundingClientRect().top - before);
}

const liveUrl = () => document.querySelector('[data-live]')?.dataset.live;

while (liveUrl()) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  if (!document.hidden) await refresh(liveUrl()).catch(() => {});
}
