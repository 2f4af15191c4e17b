import { classify, signedLink } from '../../../../src/hosts/github/api/attachments.ts';
import { uploadAt, uploadId } from '../../../support/fixtures/images.ts';

const [DOTCOM, SERVER, ID] = ['https://github.com', 'https://git.example', uploadId(1)];
const signed = (id) => `https://private-user-images.githubusercontent.com/1/2-${id}.png?jwt=abc`;

test.each([
  [DOTCOM, uploadAt(DOTCOM, 1), 'image'],
  [DOTCOM, uploadAt('HTTPS://GitHub.com:443', 1), 'image'],
  [DOTCOM, `${DOTCOM}/owner/repo/assets/5/${ID}`, 'image'],
  [DOTCOM, 'https://user-images.githubusercontent.com/1/2.png', 'image'],
  [DOTCOM, signed(ID), 'image'],
  [DOTCOM, `https://github-production-user-asset-6210df.s3.amazonaws.com/1/2-${ID}.png?X-Amz-Expires=300`, 'image'],
  [DOTCOM, `${DOTCOM}/user-attachments/files/7/run.log`, 'file'],
  [DOTCOM, `${DOTCOM}/owner/repo/files/7/run.log`, 'file'],
  [DOTCOM, uploadAt('http://github.com', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://github.com:8443', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://github.com.pictures.example', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://github.com@pictures.example', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://someone@github.com', 1), 'elsewhere'],
  [DOTCOM, uploadAt('https://media.github.com', 1), 'elsewhere'],
  [DOTCOM, `${uploadAt(DOTCOM, 1)}/../../../settings`, 'elsewhere'],
  [DOTCOM, `${DOTCOM}/owner/repo/raw/main/a.png`, 'elsewhere'],
  [DOTCOM, 'https://camo.githubusercontent.com/abc/def', 'elsewhere'],
  [DOTCOM, 'https://github-production-user-asset-000000.s3.amazonaws.com/1/2.png', 'elsewhere'],
  [DOTCOM, 'file:///shot.png', 'elsewhere'],
  [SERVER, uploadAt(SERVER, 1), 'image'],
  [SERVER, `${SERVER}/storage/user/3/files/${ID}`, 'image'],
  [SERVER, `https://media.git.example/user/3/files/${ID}?token=abc`, 'image'],
  [SERVER, `${SERVER}/api/v3/user`, 'elsewhere'],
  [SERVER, uploadAt(DOTCOM, 1), 'elsewhere'],
  [SERVER, signed(ID), 'elsewhere'],
])('to %s, %s is: %s', (webUrl, address, kind) => {
  expect(classify(new URL(address), webUrl)).toBe(kind);
});

test('a signed link counts only if it is to the same upload, on an attachment host', () => {
  const find = (...links) =>
    signedLink(links.map((link) => `<img src="${link}">`).join(''), new URL(uploadAt(DOTCOM, 1)), DOTCOM)?.href;
  const others = [
    signed(uploadId(2)),
    `${signed(uploadId(2))}&amp;x=${ID}`,
    `https://pictures.example/${ID}.png?jwt=a`,
    'a.png',
  ];

  expect(find(...others, uploadAt(DOTCOM, 1))).toBeUndefined();
  expect(find(...others, `${signed(ID)}&amp;v=1`)).toBe(`${signed(ID)}&v=1`);
});
