import { html } from './html.ts';

/** What every page has: colours, type, the bar, cards and forms. It names only fonts that a reader may have installed. */
export const STYLESHEET = html`
:root {
  color-scheme: light dark;
  --width: 40rem; --gutter: clamp(1rem, 4vw, 2rem);
  --page: #f7f6f3; --card: #fff; --well: #f4f3ef; --text: #1b1f1d; --muted: #5c635f; --rule: #e4e2db; --edge: #8b918d;
  --red: #b92f27; --green: #15703d; --amber: #8a5a00; --blue: #1a5cc4; --on-green: #fff;
  --red-dot: #d8443a; --green-dot: #23a05a; --shadow: 0 1px 2px rgb(40 35 20 / .05);
  --mono: ui-monospace, 'JetBrains Mono', Menlo, Consolas, monospace;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #0f1211; --card: #171b19; --well: #121514; --text: #e7eae8; --muted: #9ba49f; --rule: #292f2c;
    --edge: #69726d; --red: #ff8b80; --green: #5fd08d; --amber: #e8b657; --blue: #82b4ff; --on-green: #08150d;
    --shadow: none;
  }
}
* { box-sizing: border-box; }
body {
  margin: 0; background: var(--page); color: var(--text); overflow-wrap: break-word;
  font: .9375rem/1.55 Inter, system-ui, sans-serif; -webkit-font-smoothing: antialiased;
}
body > header, main { padding-inline: max(var(--gutter), (100% - var(--width)) / 2); }
body > header {
  display: flex; flex-wrap: wrap; gap: 0 2rem; justify-content: space-between; align-items: center;
  background: var(--card); border-bottom: 1px solid var(--rule);
}
main { padding-bottom: 4rem; }
h1 { margin: 2.5rem 0 .5rem; font-size: 1.625rem; font-weight: 650; line-height: 1.25; letter-spacing: -.022em; }
h2, legend { margin: 0 0 .25rem; padding: 0; font-size: 1.0625rem; font-weight: 600; letter-spacing: -.011em; }
a { color: inherit; text-decoration-color: var(--edge); text-underline-offset: .2em; }
a:hover { text-decoration-color: currentColor; }
code, pre { font-family: var(--mono); font-variant-ligatures: none; }
code { font-size: .9em; white-space: pre-wrap; }
pre { margin: 0; font-size: .8125rem; line-height: 1.6; white-space: pre-wrap; overflow-wrap: anywhere; tab-size: 4; }
:focus-visible { outline: 2px solid var(--blue); outline-offset: 2px; }

.skip {
  position: absolute; top: .5rem; left: .5rem; padding: .5rem 1rem; background: var(--card); border-radius: .5rem;
}
.skip:not(:focus), .unseen { position: absolute; width: 1px; height: 1px; overflow: hidden; clip-path: inset(50%); }
.brand { display: flex; align-items: center; gap: 1.5rem; height: 3.5rem; font-weight: 700; letter-spacing: -.015em; }
.brand::before {
  content: ''; width: .75rem; height: .75rem; border-radius: 50%;
  background: var(--red-dot); box-shadow: .9rem 0 var(--green-dot);
}
.steps { display: flex; gap: 1.25rem; margin: .5rem 0; padding: 0; list-style-position: inside; font-size: .875rem; }
.steps li:not([aria-current]), .lead, .hint, dt { color: var(--muted); }
.steps [aria-current] { font-weight: 600; }
.lead { margin: 0 0 1.75rem; }
.hint, .fault { margin: .25rem 0 0; font-size: .8125rem; }
.fault { color: var(--red); font-weight: 600; }
.copy { margin-top: 1rem; user-select: all; }

.card {
  min-width: 0; margin: 0 0 1.25rem; padding: 1.25rem clamp(1rem, 3vw, 1.5rem);
  background: var(--card); border: 1px solid var(--rule); border-radius: .75rem; box-shadow: var(--shadow);
}
.card.alert {
  margin-top: 1.5rem; padding-block: .875rem; background: color-mix(in srgb, var(--red) 7%, var(--card));
  border-color: color-mix(in srgb, var(--red) 35%, var(--card));
}
.card > :last-child { margin-bottom: 0; }
h1 + form { margin-top: 1.5rem; }
legend { float: left; width: 100%; }
legend + * { clear: both; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .5rem 2rem; margin: 0; }
dd { margin: 0; }

input, select, textarea, button { font: inherit; color: inherit; }
:where(input:not([type='radio'])), select, textarea {
  width: 100%; min-height: 2.25rem; padding: .375rem .625rem;
  background: var(--card); border: 1px solid var(--edge); border-radius: .5rem;
}
textarea { display: block; resize: vertical; }
::placeholder { color: var(--muted); }
:is(input, textarea)[aria-invalid='true'] { border-color: var(--red); }
.field { padding-top: .875rem; }
.field label { display: block; margin-bottom: .25rem; font-weight: 600; font-size: .875rem; }
.choice { display: flex; gap: .625rem; align-items: baseline; padding-top: .5rem; cursor: pointer; }
.choice input { margin: 0; accent-color: var(--green); }
.button {
  display: inline-flex; align-items: center; justify-content: center; min-height: 2.25rem; padding: 0 1rem;
  font-size: .875rem; font-weight: 600; text-decoration: none; white-space: nowrap; cursor: pointer;
  color: var(--on-green); background: var(--green); border: 1px solid transparent; border-radius: .5rem;
}
.button:hover { filter: brightness(1.1); }
.button.plain { color: var(--text); font-weight: 500; background: var(--card); border-color: var(--edge); }
.button.plain:hover { filter: none; background: var(--well); }
.button.danger { color: var(--red); }
.actions { display: flex; flex-wrap: wrap; gap: .625rem 1rem; align-items: center; }
.actions > .hint { margin: 0; }
.field + .button, .field + .actions { margin-top: 1rem; }
`;
