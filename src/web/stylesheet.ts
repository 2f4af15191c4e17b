import { html } from './html.ts';

export const STYLESHEET = html`
:root {
  color-scheme: light dark;
  --page: #f6f5f1; --card: #fff; --text: #1d211f; --muted: #5a625e; --rule: #dddcd5; --edge: #868d89;
  --red: #b92f27; --green: #17713f; --on-green: #fff; --focus: #1660cf;
}
@media (prefers-color-scheme: dark) {
  :root {
    --page: #111413; --card: #1a1e1c; --text: #e8ebe9; --muted: #a0a9a4; --rule: #2e3431; --edge: #6c7570;
    --red: #ff8b80; --green: #5fd08d; --on-green: #08150d; --focus: #82b4ff;
  }
}
* { box-sizing: border-box; }
body {
  max-width: 42rem; margin: 0 auto; padding: 2rem 1.25rem 4rem;
  background: var(--page); color: var(--text); font: 1rem/1.55 system-ui, sans-serif; overflow-wrap: break-word;
}
header { display: flex; flex-wrap: wrap; gap: .75rem 2rem; justify-content: space-between; align-items: center; }
h1 { margin: 2.5rem 0 .5rem; font-size: 1.875rem; line-height: 1.2; letter-spacing: -.02em; }
h2, legend { margin: 0 0 .25rem; padding: 0; font-size: 1.125rem; font-weight: 650; }
a { color: inherit; text-underline-offset: .2em; }
code, pre { font: .875rem/1.5 ui-monospace, monospace; }
pre { margin: 1rem 0 0; white-space: pre-wrap; word-break: break-all; user-select: all; }
:focus-visible { outline: 2px solid var(--focus); outline-offset: 2px; }

.brand { display: flex; align-items: center; gap: 1.5rem; font-weight: 700; }
.brand::before {
  content: ''; width: .75rem; height: .75rem; border-radius: 50%;
  background: var(--red); box-shadow: .95rem 0 var(--green);
}
.steps { display: flex; gap: 1.25rem; margin: 0; padding: 0; list-style-position: inside; font-size: .875rem; }
.steps li:not([aria-current]), .lead, .hint, dt { color: var(--muted); }
.steps [aria-current] { font-weight: 650; }
.lead { margin: 0 0 1.75rem; }
.hint, .fault { margin: .25rem 0 0; font-size: .875rem; }
.fault { color: var(--red); font-weight: 600; }

.card {
  min-width: 0; margin: 0 0 1.25rem; padding: 1.25rem 1.5rem 1.5rem;
  background: var(--card); border: 1px solid var(--rule); border-radius: .75rem;
}
.card.alert { margin-top: 1.5rem; padding-block: 1rem; border-left: 4px solid var(--red); }
legend { float: left; width: 100%; }
legend + * { clear: both; }
dl { display: grid; grid-template-columns: max-content minmax(0, 1fr); gap: .5rem 2rem; margin: 0; }
dd { margin: 0; }

.field { padding-top: .875rem; }
.field label { display: block; margin-bottom: .25rem; font-weight: 600; font-size: .9375rem; }
.field input {
  width: 100%; padding: .5rem .75rem; font: inherit; color: inherit;
  background: transparent; border: 1px solid var(--edge); border-radius: .5rem;
}
.field input[aria-invalid='true'] { border-color: var(--red); }
.choice { display: flex; gap: .625rem; align-items: baseline; padding-top: .5rem; cursor: pointer; }
.choice input { margin: 0; accent-color: var(--green); }
.button {
  display: inline-block; padding: .625rem 1.25rem; font: inherit; font-weight: 650; text-decoration: none;
  color: var(--on-green); background: var(--green); border: 1px solid transparent; border-radius: .5rem; cursor: pointer;
}
.button:hover { filter: brightness(1.1); }
.actions { display: flex; flex-wrap: wrap; gap: 1.25rem; align-items: center; }
`;
