export const EPOCH = '2024-01-01T00:00:00Z';

/** From `'forks teams'`, makes `forks_url` and `teams_url`. */
export const urls = (base, names) =>
  Object.fromEntries(names.split(' ').map((name) => [`${name}_url`, `${base}/${name}`]));

export const times = (record) => ({ created_at: record.createdAt, updated_at: record.updatedAt ?? record.createdAt });
