export const MAINTAINER = 'maintainer';
/** May read, and is shown as a member, but has no write access. */
export const OUTSIDER = 'outsider';
/** Has write access, so only its being a bot keeps it out. */
export const OTHER_BOT = 'butler[bot]';
