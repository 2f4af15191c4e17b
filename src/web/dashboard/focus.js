// Runs in the browser. Sending a form loads a new page, and this returns focus and scroll position to where they were.
// A place is the ids of an element and its ancestors, so a control that is gone gives way to the nearest part that stays.

const PLACE_KEY = 'redgreen-place';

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
  sessionStorage.setItem(PLACE_KEY, JSON.stringify({ from: location.href.split('#')[0], place }));
});

// A form that only starts a download leaves its place behind, and the target of a link must not use it.
addEventListener('click', () => sessionStorage.removeItem(PLACE_KEY));

// The browser scrolls to a fragment until the page has loaded, so this comes afterwards.
addEventListener('pageshow', () => {
  const sent = JSON.parse(sessionStorage.getItem(PLACE_KEY));
  sessionStorage.removeItem(PLACE_KEY);
  if (sent?.from === document.referrer) returnTo(sent.place);
});
