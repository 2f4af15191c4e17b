import { html } from '../../html.ts';
import { TASK_STYLE } from './task-style.ts';

export const DASHBOARD_STYLE = html`
:root { --width: 72rem; --pad: clamp(1rem, 3vw, 1.25rem); }
body { overflow-anchor: none; }
main :is(p, ol, ul, h3, blockquote) { margin: 0; }
main :is(ol, ul) { padding: 0; list-style: none; }
small, .dotted { color: var(--muted); font-size: .8125rem; }
strong { font-weight: 600; }
.good { color: var(--green); } .bad { color: var(--red); } .warning, .held { color: var(--amber); }
.busy { color: var(--blue); } .off, .due { color: var(--muted); }

.areas { display: flex; flex: 1; gap: 1.5rem; align-self: stretch; }
.areas a {
  display: flex; align-items: center; min-height: 2.75rem; margin-bottom: -1px; border-block: 2px solid transparent;
  color: var(--muted); font-size: .875rem; font-weight: 500; text-decoration: none; outline-offset: -2px;
}
.areas a:hover, .areas [aria-current] { color: var(--text); }
.areas [aria-current] { border-bottom-color: var(--text); }
.viewer {
  display: flex; gap: .5rem; align-items: center; margin-right: -.625rem; font-size: .875rem; font-weight: 500;
}
.button.bare { min-height: 1.75rem; padding: 0 .625rem; color: var(--muted); font-weight: 500; background: none; }
.button.bare:hover { filter: none; color: var(--text); background: var(--well); }
.button.plain { border-color: color-mix(in srgb, var(--edge) 55%, var(--card)); }
.away::after { content: '↗' / ''; margin-left: .375rem; color: var(--muted); }
summary { cursor: pointer; list-style: none; }
summary::-webkit-details-marker { display: none; }

.page-head { display: flex; flex-wrap: wrap; gap: .75rem 2rem; align-items: center; margin: 2rem 0 1.25rem; }
.page-head > :first-child { flex: 1 1 10rem; min-width: 0; }
.page-head:has(.subtitle) > :first-child { flex-basis: 22rem; }
.page-head h1 { margin: 0; }
.page-head .actions { gap: .5rem; }
.page-head .subtitle { margin-top: .375rem; color: var(--muted); }
.subtitle .dotted { font-size: .875rem; }
.dotted > span { display: inline-block; max-width: 100%; }
.dotted > span:not(:last-child)::after { content: '·' / ''; margin-inline: .5em .25em; }
.banner {
  display: flex; gap: .75rem; align-items: center; margin: 1.25rem 0; padding: .625rem var(--pad);
  border-radius: .75rem;
  background: color-mix(in srgb, currentColor 9%, var(--card));
  border: 1px solid color-mix(in srgb, currentColor 30%, var(--card));
}
.banner p { flex: 1; color: var(--text); font-size: .875rem; }

.mark {
  flex: none; width: 1.125rem; height: 1.125rem; stroke-width: 1.5; stroke-linecap: round; stroke-linejoin: round;
}
.mark circle { fill: currentColor; stroke: currentColor; }
.mark path { fill: none; stroke: var(--card); }
.mark:is(.off, .due, .busy) circle { fill: none; stroke: var(--edge); }
.mark:is(.off, .busy) path { stroke: currentColor; }
.mark.due circle { stroke-dasharray: 1.5 3.4; }
.mark.busy circle { stroke: currentColor; opacity: .25; }
@media (prefers-reduced-motion: no-preference) {
  .mark.busy path { transform-origin: center; animation: spin 1.1s linear infinite; }
}
@keyframes spin { to { rotate: 1turn; } }
.badge {
  display: inline-block; padding: 0 .5rem; border-radius: 1rem; font-size: .75rem; line-height: 1.25rem;
  font-weight: 600;
  letter-spacing: 0; white-space: nowrap; background: color-mix(in srgb, currentColor 11%, var(--card));
}

.panel { padding: 0; overflow: clip; }
.panel-head {
  display: flex; flex-wrap: wrap; gap: .25rem 1rem; justify-content: space-between; align-items: center;
  min-height: 3rem; padding: .5rem var(--pad);
}
.panel-head h2 { display: flex; gap: .625rem; align-items: center; margin: 0; font-size: .9375rem; }
.panel-head .button { min-height: 2rem; padding-inline: .75rem; }
.panel-head + * { border-top: 1px solid var(--rule); }
.inset { padding: 1rem var(--pad); }
.inset, .stack { display: grid; grid-template-columns: minmax(0, 1fr); gap: .625rem; align-content: start; }
.stack { gap: .375rem; }
.words { white-space: pre-wrap; }
:is(.words, .lesson, .empty) code {
  padding: .1em .3em; background: color-mix(in srgb, var(--text) 7%, transparent); border-radius: .25rem;
}
.output {
  max-height: 32rem; overflow: auto; padding: .625rem .875rem; outline-offset: -2px;
  background: var(--well); border: 1px solid var(--rule); border-radius: .5rem;
}
.more { flex: 1; min-width: 0; }
.more > summary { font-size: .875rem; }
.more > summary::before, .fold > summary::before {
  content: ''; display: inline-block; flex: none; width: .4rem; height: .4rem; margin: 0 .75rem .1rem .25rem;
  rotate: -45deg;
  border: solid var(--edge); border-width: 0 1.5px 1.5px 0;
}
details[open] > summary::before { rotate: 45deg; }
.more > summary + * { margin-top: .625rem; }
.empty { padding: 3rem var(--pad); text-align: center; }
.empty p + p { max-width: 30rem; margin: .25rem auto 0; color: var(--muted); font-size: .875rem; }

.tiles { grid-template-columns: repeat(4, 1fr); gap: .75rem; margin-bottom: 1.5rem; }
.tile {
  position: relative; padding: .875rem var(--pad); background: var(--card); border: 1px solid var(--rule);
  border-radius: .75rem; box-shadow: var(--shadow);
}
.tile:has(a):hover { border-color: var(--edge); }
.tile dt, .measure h2 { color: var(--muted); font-size: .8125rem; font-weight: 500; letter-spacing: 0; }
.tile dd, .measure strong { font-size: 1.5rem; font-weight: 600; line-height: 1.35; letter-spacing: -.02em; }
.tile a, .row-title { text-decoration: none; }
.tile a::after, .row-title::after { content: ''; position: absolute; inset: 0; }
.filters { display: flex; flex-wrap: wrap; gap: .5rem; margin-bottom: .75rem; font-size: .875rem; }
.filters :is(input, select) {
  width: auto; min-width: 0; border-color: color-mix(in srgb, var(--edge) 55%, var(--card));
}
.filters input { flex: 1 1 14rem; }
.filters select {
  max-width: 15rem; padding-right: 1.875rem; appearance: none; text-overflow: ellipsis;
  background: var(--card) right .625rem center / .625rem no-repeat
    url("data:image/svg+xml,%3Csvg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 10 6'%3E%3Cpath d='m1 1 4 4 4-4' fill='none' stroke='%23858c88' stroke-width='1.5'/%3E%3C/svg%3E");
}

.row { position: relative; display: flex; gap: .25rem .75rem; padding: .75rem var(--pad); }
.row + .row { border-top: 1px solid var(--rule); }
.row > .mark { margin-top: .15rem; }
.row-main { display: grid; grid-template-columns: minmax(0, 1fr); flex: 1; min-width: 0; }
.row-title { justify-self: start; max-width: 100%; font-weight: 550; }
.task-row:hover { background: var(--well); }
.row-facts {
  display: flex; gap: 1rem; align-items: center; color: var(--muted); font-size: .8125rem;
  font-variant-numeric: tabular-nums;
}
.row-facts > * { min-width: 5.5rem; text-align: right; }
.check { font-size: .875rem; align-items: start; }
.check > strong { flex: 0 0 6.5rem; }
.check > .stack { flex: 1; }
.pager {
  display: grid; grid-template-columns: 1fr auto 1fr; align-items: center; margin-bottom: 1.25rem; color: var(--muted);
  font-size: .875rem;
}
.pager > :last-child { text-align: right; }
.scroll { overflow-x: auto; outline-offset: -2px; }
table { width: 100%; border-collapse: collapse; font-size: .875rem; font-variant-numeric: tabular-nums; }
th, td { padding: .5rem var(--pad); text-align: left; white-space: nowrap; }
th { color: var(--muted); font-size: .8125rem; font-weight: 500; }
td { border-top: 1px solid var(--rule); }
.figure { text-align: right; }

.lesson, .specialist { display: block; }
.lesson .row-main { padding-right: 4rem; }
.lesson summary { position: absolute; top: .625rem; right: .75rem; }
.lesson .actions { margin-top: .625rem; gap: .5rem; }
.specialist summary { display: flex; flex-wrap: wrap; gap: 0 .75rem; align-items: center; }
.specialist .more > summary::before { margin-right: 0; }
.specialist .badge { margin-left: auto; }
.trial { gap: .125rem; }
.specialist .stack { margin: .625rem 0 0 1.4rem; }
.arms { margin-bottom: .375rem; gap: .25rem 1rem; font-size: .8125rem; font-variant-numeric: tabular-nums; }
.arms dd { display: flex; gap: .75rem; align-items: center; white-space: nowrap; }
.bar { width: min(16rem, 30vw); height: .5rem; fill: currentColor; background: var(--rule); border-radius: .25rem; }

.charts {
  display: grid; grid-template-columns: repeat(auto-fit, minmax(min(100%, 24rem), 1fr)); gap: .75rem;
  margin-bottom: 1.25rem;
}
.measure {
  --series: var(--green); display: grid; grid-template-rows: auto 1fr auto; margin: 0; padding: 1rem var(--pad);
}
.minutesToPull, .usdPerMerged { --series: var(--blue); }
.measure h2 { margin: 0; }
.measure p span { margin-left: .375rem; color: var(--muted); font-size: .8125rem; }
.chart { padding: 1.25rem .5rem 1.75rem 3.5rem; }
.chart svg { display: block; width: 100%; height: 9.5rem; overflow: visible; }
.axes line { stroke: var(--rule); shape-rendering: crispEdges; }
.axes text { fill: var(--muted); font-size: .6875rem; font-variant-numeric: tabular-nums; }
.series line { stroke: var(--series); stroke-width: 2; stroke-linecap: round; }
.series circle { fill: var(--card); stroke: var(--series); stroke-width: 2; }
.series circle:hover { fill: var(--series); }

@media (max-width: 44rem) {
  .areas { order: 1; flex-basis: 100%; }
  .tiles { grid-template-columns: 1fr 1fr; }
  .tile dd { font-size: 1.25rem; }
  .filters input { flex-basis: 100%; }
  .filters select { flex: 1 1 40%; max-width: none; }
  .filters .button { flex: 1; }
  .measure p span { display: block; margin: 0; }
  .page-head .button { padding-inline: .75rem; }
  .task-row, .check { flex-wrap: wrap; }
  .row-facts, .check > .stack { flex-basis: 100%; order: 1; padding-left: 1.875rem; }
  .row-facts > * { min-width: 0; }
  .row-facts > :empty { display: none; }
  .check > strong { flex: 1; }
}
${TASK_STYLE}`;
