// Runs in the browser, in one module with Idiomorph and forms.js. While a page has an element marked `data-live`, this
// fetches that address and morphs the page into the answer, which may be a redirect to another page. Typed text, open
// sections, focus and scroll position survive. Items that come and go need an `id`, so that none is taken for another.

const REFRESH_MS = 2000;
const TIMEOUT_MS = 15_000;
const SIGN_IN_PATH = '/dashboard/sign-in';
const FIELDS = 'form :is(textarea, select, input:not([type="radio"], [type="checkbox"]))';

const create = (tag, properties) => Object.assign(document.createElement(tag), properties);

/** These banners are outside the parts that are morphed. */
const connection = create('div', { id: 'connection', role: 'status' });
const banners = create('aside', { className: 'live-banners', ariaLabel: 'Notices' });
banners.append(connection);

async function refresh(address) {
  const response = await fetch(address, { signal: AbortSignal.timeout(TIMEOUT_MS) });
  const text = await response.text();
  if (new URL(response.url).pathname === SIGN_IN_PATH) {
    // Signing in from another tab keeps what is typed in this one, which then recovers.
    const target = drafts().length > 0 ? '_blank' : '_self';
    const link = create('a', { href: response.url, target, textContent: 'Sign in again' });
    return showConnection('Your session has ended, so this page is out of date. ', link);
  }
  const fresh = new DOMParser().parseFromString(text, 'text/html');
  // A proxy in front of a server that is gone answers with a page of its own, and with any status.
  if (!fresh.getElementById('page-head')) return showOutage();
  connection.replaceChildren();
  if (response.redirected) history.replaceState(null, '', response.url);
  keepScrollPosition(() => keepDrafts(() => morphInto(fresh)));
}

function showOutage() {
  showConnection('The server is not answering, so this page may be out of date. It updates when the server is back.');
}

/** An unchanged banner is left alone, so that it keeps focus and a screen reader says it once. */
function showConnection(...content) {
  const banner = create('div', { className: 'banner warning' });
  banner.appendChild(create('p')).append(...content);
  if (!banner.isEqualNode(connection.firstChild)) connection.replaceChildren(banner);
}

function morphInto(fresh) {
  // Idiomorph follows an element with an id wherever it moves.
  for (const field of [document, fresh].flatMap((page) => [...page.querySelectorAll(FIELDS)]))
    field.id ||= keyOf(field);
  // A form that is being filled in keeps its hidden fields too, as they say which version the viewer is answering.
  const inUse = [...document.forms].filter((form) => [...form.elements].some(isEdited));
  const callbacks = {
    beforeNodeMorphed: (old) => !inUse.includes(old.form) || !old.matches('input, select, textarea') || isToken(old),
    beforeAttributeUpdated: (name) => name !== 'open' && name !== 'tabindex',
  };
  document.title = fresh.title;
  for (const part of ['header', 'main'])
    Idiomorph.morph(document.querySelector(part), fresh.querySelector(part), { callbacks });
}

/** The token changes when the viewer signs in again. */
const isToken = (field) => field.name === 'form_token';

function isEdited(field) {
  if (field.matches('select')) return field.value !== (field.querySelector('[selected]') ?? field.options[0])?.value;
  return (
    field.matches('input, textarea') && (field.value !== field.defaultValue || field.checked !== field.defaultChecked)
  );
}

function keepDrafts(change) {
  const focused = document.activeElement;
  const place = placeOf(focused);
  const typed = drafts().map((field) => ({ field, wasVisible: field.checkVisibility() }));
  change();
  for (const { field, wasVisible } of typed) {
    if (!field.isConnected) showOrphanedDraft(field);
    else if (wasVisible) field.closest('details')?.setAttribute('open', '');
  }
  if (focused.isConnected) focused.focus({ preventScroll: true });
  else returnTo(place);
}

function showOrphanedDraft(field) {
  const banner = create('div', { className: 'banner warning draft' });
  const label = create('label', { textContent: 'This form is no longer on the page, so your text was not sent.' });
  const discard = create('button', { className: 'button plain', textContent: 'Discard' });
  discard.addEventListener('click', () => banner.remove());
  field.removeAttribute('id');
  field.removeAttribute('aria-label');
  label.append(field);
  banner.append(label, discard);
  banners.append(banner);
}

// Not every browser anchors the scroll by itself, and Chromium's anchoring lets an update move the page.
function keepScrollPosition(change) {
  const middle = scrollY > 0 ? document.elementFromPoint(innerWidth / 2, innerHeight / 3) : null;
  const anchor = document.activeElement.matches(TEXT_FIELDS) ? document.activeElement : middle;
  const before = anchor?.getBoundingClientRect().top;
  change();
  if (anchor?.closest('body > main')) scrollBy(0, anchor.getBoundingClientRect().top - before);
}

const liveUrl = () => document.querySelector('[data-live]')?.dataset.live;

if (liveUrl()) document.body.append(banners);
while (liveUrl()) {
  await new Promise((resolve) => setTimeout(resolve, REFRESH_MS));
  if (!document.hidden) await refresh(liveUrl()).catch(showOutage);
}
