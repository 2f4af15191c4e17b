/** Each section's settings. Keys are in lower case and have no underscores, so `set_env` is `setenv`. */
export type Sections = Map<string, Map<string, string>>;

/** Reads a file as Python's configparser does, where an indented line continues a value. Comments are left out. */
export function iniSections(text: string): Sections {
  const sections: Sections = new Map();
  let settings = new Map<string, string>();
  let key = '';
  for (const written of text.replace(/\\\r?\n/g, ' ').split('\n')) {
    const line = written.split(/(?:^|\s)#/, 1)[0]?.trim() ?? '';
    if (line === '' || line.startsWith(';')) continue;
    if (key !== '' && /^\s/.test(written)) {
      settings.set(key, `${settings.get(key)}\n${line}`);
    } else if (/^\[.*\]$/.test(line)) {
      [settings, key] = [new Map(), ''];
      sections.set(line.slice(1, -1).trim(), settings);
    } else {
      const [name = ''] = line.split(/[=:]/, 1);
      key = name.trim().toLowerCase().replaceAll('_', '');
      settings.set(key, line.slice(name.length + 1).trim());
    }
  }
  return sections;
}
