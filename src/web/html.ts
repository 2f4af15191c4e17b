/** Markup that is safe to send. Only the `html` tag should make one. */
export interface Html {
  readonly markup: string;
}

export type Content = Html | string | number | false | null | undefined | readonly Content[];

/** A template tag that escapes every text put into it, between tags or in a quoted attribute. */
export function html(parts: TemplateStringsArray, ...values: Content[]): Html {
  return { markup: parts.map((part, index) => part + render(values[index])).join('') };
}

function render(content: Content): string {
  if (content === false || content === null || content === undefined) return '';
  if (typeof content !== 'object') return String(content).replace(/[&<>"']/g, (mark) => `&#${mark.charCodeAt(0)};`);
  return 'markup' in content ? content.markup : content.map(render).join('');
}
