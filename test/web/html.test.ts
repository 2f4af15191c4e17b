import fc from 'fast-check';
import { html } from '../../src/web/html.ts';

test('markup nests, and what is absent leaves nothing', () => {
  const items = ['<', 0].map((item) => html`<li>${item}</li>`);
  expect(html`<ul>${items}${false}${null}</ul>`.markup).toBe('<ul><li>&#60;</li><li>0</li></ul>');
});

test('any text stays text', () => {
  fc.assert(
    fc.property(fc.string(), (text) => {
      const { markup } = html`${text}`;
      expect(markup).not.toMatch(/[<>"']/);
      expect(markup.replace(/&#(\d+);/g, (_, code) => String.fromCharCode(Number(code)))).toBe(text);
    }),
    { seed: 1 },
  );
});
