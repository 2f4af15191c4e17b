const ENTITIES = { '&lt;': '<', '&gt;': '>', '&amp;': '&', '&quot;': '"', '&#39;': "'" };

export const unescapeHtml = (markup) => markup.replace(/&#?\w+;/g, (entity) => ENTITIES[entity]);
