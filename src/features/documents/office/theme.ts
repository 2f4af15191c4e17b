/** Every office suite has these faces, or others with the same widths, so text wraps as it was measured. */
export const FONTS = { text: 'Arial', code: 'Courier New' };

export const COLOURS = {
  accent: '1F3A5F',
  onAccent: 'FFFFFF',
  text: '1F2328',
  muted: '59636E',
  rule: 'D0D7DE',
  band: 'F3F6F9',
};
