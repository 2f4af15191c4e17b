// Runs in the browser. Sending a form loads a new page, and this brings back the focus, the scroll position and the text
// that was typed into other forms.

const SENT_KEY = 'redgreen-sent-form';
const TEXT_FIELDS = 'form[method="post"] :is(textarea, input:read-write)';
/** Hidden fields go with the text, as they say which version it answers. Those named `form_…` belong to the session. */
const KEPT_FIELDS = `${TEXT_FIELDS}, form [type="hidden"]:not([name^="form_"])`;

const drafts = () => [...document.querySelectorAll(TEXT_FIELDS)].filter((field) => field.value !== field.defaultValue);
const keyOf = ({ form, name }) => `${form.getAttribute('id') ?? form.getAttribute('action')}:${name}`;

/** Lists an element and its ancestors by id, so that a control that is gone gives way to the nearest part that stays. */
function placeOf(element) {
  const marked = element?.closest('[id]');
  if (!marked) return [];
  return [{ id: marked.getAttribute('id'), top: marked.getBoundingClientRect().top }, ...placeOf(marked.parentElement)];
}

function returnTo(place) {
  const nearest = place.find(({ id }) => document.getElementById(id)?.checkVisibility());
  if (!nearest) return;
  const element = document.getElementById(nearest.id);
  const target = element.querySelector('[aria-invalid="true"]') ?? element;
  if (target.tabIndex < 0) target.tabIndex = -1;
  target.focus({ preventScroll: true });
  scrollBy(0, element.getBoundingClientRect().top - nearest.top);
}

addEventListener('submit', ({ target, submitter }) => {
  const place = placeOf(submitter ?? target);
  const unsent = drafts().flatMap(({ form }) => (form === target ? [] : [...form.querySelectorAll(KEPT_FIELDS)]));
  const typed = Object.fromEntries(unsent.map((field) => [keyOf(field), field.value]));
  sessionStorage.setItem(SENT_KEY, JSON.stringify({ from: location.href.split('#')[0], place, typed }));
});

// A form that only starts a download leaves its place behind, and the target of a link must not use it.
addEventListener('click', () => sessionStorage.removeItem(SENT_KEY));

// The browser scrolls to a fragment until the page has loaded, so this comes afterwards.
addEventListener('pageshow', () => {
  const sent = JSON.parse(sessionStorage.getItem(SENT_KEY));
  sessionStorage.removeItem(SENT_KEY);
  if (sent?.from !== document.referrer) return;
  for (const field of document.querySelectorAll(KEPT_FIELDS)) {
    if (!(keyOf(field) in sent.typed)) continue;
    field.value = sent.typed[keyOf(field)];
    field.closest('details')?.setAttribute('open', '');
  }
  returnTo(sent.place);
});
