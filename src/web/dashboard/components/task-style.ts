import { html } from '../../html.ts';

export const TASK_STYLE = html`
.standing {
  position: relative; display: flex; flex-wrap: wrap; gap: .5rem .75rem; align-items: start;
  padding: .875rem var(--pad);
}
.standing > .mark { width: 1.375rem; height: 1.375rem; margin-top: .4375rem; }
.standing-text {
  display: grid; grid-template-columns: minmax(0, 1fr); flex: 1 1 10rem; gap: .375rem; padding-top: .375rem;
}
.standing h2 { margin: 0; font-size: 1rem; }
.retry[open], .retry-form { flex-basis: 100%; }
.retry[open] > summary { position: absolute; top: .875rem; right: var(--pad); background: var(--well); }
.standing:has(.retry[open]) .standing-text { padding-right: 6rem; }
.retry-form { padding: .5rem 0 .25rem 2.125rem; }
.retry-form .actions { margin-top: .625rem; }

.task { display: grid; grid-template-columns: 17.5rem minmax(0, 1fr); gap: 1.25rem; align-items: start; }
/* On a wide screen the pane is in view already, so a link to it must not scroll. */
#pane { scroll-margin-top: 100vh; }
.rail { font-size: .875rem; }
.rail li { position: relative; }
.stop {
  display: flex; gap: .625rem; align-items: center; min-height: 2.125rem; padding: 0 .625rem; text-decoration: none;
  border: 1px solid transparent; border-radius: .5rem; font-variant-numeric: tabular-nums;
}
.stop > span { flex: 1; }
.stop small { font-size: .75rem; font-weight: 400; white-space: nowrap; }
.stop > small:last-child { min-width: 2.5rem; text-align: right; }
span.stop { color: var(--muted); }
a.stop:hover { background: color-mix(in srgb, var(--text) 5%, transparent); }
a.stop[aria-current] {
  font-weight: 600; background: var(--card); border-color: var(--rule); box-shadow: var(--shadow);
}
.stop.summary { margin-bottom: .375rem; }
.rail li + li::before {
  content: ''; position: absolute; top: -.375rem; left: calc(1.25rem - 1px); width: 2px; height: .75rem;
  background: color-mix(in srgb, var(--edge) 40%, transparent); border-radius: 1px;
}
.rail li:has([aria-current])::before, .rail li:has([aria-current]) + li::before { display: none; }
.turn { padding: .375rem 0 .375rem 2.4375rem; color: var(--muted); font-size: .75rem; font-style: italic; }

.proof { display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 17rem), 1fr)); gap: .75rem; }
.side {
  display: grid; grid-template-columns: minmax(0, 1fr); gap: .375rem; align-content: start; padding: .75rem 1rem;
  background: color-mix(in srgb, var(--tint) 7%, var(--card)); border-radius: .5rem;
  border: 1px solid color-mix(in srgb, var(--tint) 30%, var(--card));
}
.side.bad, .removed { --tint: var(--red-dot); }
.side.good, .added { --tint: var(--green-dot); }
.side h3 { display: flex; gap: .4em; align-items: center; font-size: .875rem; font-weight: 600; }
.side p { color: var(--text); font-size: .875rem; font-weight: 500; }
.side .output {
  max-height: 5lh; padding: 0; color: var(--muted); font-size: .75rem; background: none; border: 0; border-radius: 0;
}
.findings li {
  display: grid; gap: .125rem; margin-top: .5rem; padding-left: .875rem; border-left: 2px solid var(--rule);
}
main .numbered { padding-left: 1.5rem; list-style: decimal; }
blockquote { padding-left: .875rem; border-left: 2px solid var(--rule); }

.diff { overflow: clip; border: 1px solid var(--rule); border-radius: .5rem; }
.diff + .diff { margin-top: .125rem; }
.diff-head {
  display: flex; gap: 1rem; justify-content: space-between; padding: .375rem .875rem; font-size: .8125rem;
  background: var(--well); border-bottom: 1px solid var(--rule);
}
.diff-head code { min-width: 0; font-size: inherit; font-weight: 600; }
.diff-head > span { white-space: nowrap; }
.diff pre > span { position: relative; display: block; padding: 0 .875rem 0 calc(3.5rem + 2ch); text-indent: -2ch; }
.diff pre > span::before {
  content: attr(data-line) / ''; position: absolute; left: 0; width: 2.75rem; color: var(--muted); text-align: right;
  text-indent: 0; white-space: nowrap;
}
.diff pre > [data-line='']:not(.note) { padding-left: calc(.875rem + 2ch); }
.added, .removed { background: color-mix(in srgb, var(--tint) 14%, var(--card)); }
.diff pre > .note { padding-block: .125rem; color: var(--muted); font-size: .75rem; }

.transcript { font-size: .875rem; }
.transcript > li + li:not(.prompt-entry) { border-top: 1px solid var(--rule); }
.prompt-entry .gist { color: var(--muted); }
.role { flex: 0 0 4.75rem; color: var(--muted); font-size: .75rem; font-weight: 600; }
.role.model { color: var(--blue); }
.role.bad { color: var(--red); }
.fold > summary, .said { display: flex; align-items: baseline; padding: .4375rem var(--pad); outline-offset: -2px; }
.fold > summary:hover { background: var(--well); }
.fold > summary small { padding-left: .75rem; white-space: nowrap; }
.said { padding-left: calc(var(--pad) + 1.4rem); }
.said > div { display: grid; gap: .25rem; min-width: 0; }
.gist { flex: 1; overflow: hidden; text-overflow: ellipsis; white-space: nowrap; }
.tool { margin-right: .25rem; font-weight: 700; }
.fold-body {
  display: grid; grid-template-columns: minmax(0, 1fr); gap: .5rem;
  padding: .25rem var(--pad) .875rem calc(var(--pad) + 1.4rem);
}

@media (max-width: 56rem) {
  .task { grid-template-columns: minmax(0, 1fr); }
  #pane { scroll-margin-top: 1rem; }
  .fold-body { padding-left: var(--pad); }
  .retry-form { padding-left: 0; }
}
`;
