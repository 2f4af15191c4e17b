// Just enough GraphQL to run a document against plain objects. A field is a value, or a function of its arguments.
export class UnknownField extends Error {}

function parse(source, variables) {
  const tokens = (source.match(/"(?:\\.|[^"\\])*"|#.*|\.\.\.|-?\w+|[^\s,]/g) ?? []).filter((token) => token[0] !== '#');
  const take = (token) => tokens[0] === token && tokens.shift();
  const until = (end, read) => {
    const items = [];
    while (tokens.length && !take(end)) items.push(read());
    return items;
  };
  const pair = () => [tokens.shift(), take(':') && value()];
  function value() {
    if (take('$')) return variables[tokens.shift()];
    if (take('[')) return until(']', value);
    if (take('{')) return Object.fromEntries(until('}', pair));
    const token = tokens.shift();
    return /^("|-?\d|true$|false$|null$)/.test(token) ? JSON.parse(token) : token;
  }
  const selections = () => take('{') && until('}', selection);
  function selection() {
    if (take('...')) return take('on') ? { on: tokens.shift(), fields: selections() } : { spread: tokens.shift() };
    const alias = tokens.shift();
    const name = take(':') ? tokens.shift() : alias;
    return { alias, name, args: take('(') ? Object.fromEntries(until(')', pair)) : {}, fields: selections() };
  }

  const document = { fragments: {} };
  while (tokens.length) {
    const head = tokens.splice(0, Math.max(tokens.indexOf('{'), 0));
    const fields = selections();
    if (!fields) throw new SyntaxError('Parse error');
    if (head[0] === 'fragment') document.fragments[head[1]] = { on: head[3], fields };
    else document.fields = fields;
  }
  return document;
}

export function execute(root, source, variables) {
  const { fields: top, fragments } = parse(source, variables ?? {});
  function select(node, fields) {
    if (!fields || node === null || node === undefined) return node ?? null;
    if (Array.isArray(node)) return node.map((item) => select(item, fields));
    return Object.assign({}, ...fields.map((field) => selectOne(node, field)));
  }
  function selectOne(node, field) {
    const fragment = field.on ? field : fragments[field.spread];
    if (fragment)
      return [node.__typename, 'Node', 'Actor', 'Comment'].includes(fragment.on) ? select(node, fragment.fields) : {};
    if (!(field.name in node))
      throw new UnknownField(`Field '${field.name}' doesn't exist on type '${node.__typename}'`);
    const member = node[field.name];
    return { [field.alias]: select(typeof member === 'function' ? member(field.args) : member, field.fields) };
  }
  return select(root, top);
}
