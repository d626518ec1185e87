import fc from 'fast-check';
import { expect, test } from 'vitest';
import { withoutSecrets } from '../../core/url';

const SITE = 'https://example.org';
const JWT = 'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxIn0.c2lnbmF0dXJl';
const RANDOM = '9f8a7b6c5d4e3f2a';

test.each(
  `token ToKen refresh_token id_token id_token_hint refreshToken accesstoken api_secret jwt APIKey api-key apikey
  client.secret user[password] user%5Bpassword%5D %74oken token2 token[] pass pwd sig auth Authorization X-Amz-Signature
  X-Amz-Credential AWSAccessKeyId PHPSESSID session_id ASPSESSIONIDQQGG _csrf _wpnonce SAMLResponse`.split(/\s+/),
)('%s is a secret', (name) => {
  expect(withoutSecrets(`${SITE}/?a=1&${name}=x/y;z&b=2#c`)).toBe(`${SITE}/?a=1&${name}=REDACTED&b=2#c`);
});

test.each(
  `keyword author tokenizer token_type tokenId secretary design annonce compass passport page_token nextPageToken
  continuation-token $skiptoken id`.split(/\s+/),
)('%s is none', (name) => expect(withoutSecrets(`${SITE}/?${name}=${RANDOM}`)).toBe(`${SITE}/?${name}=${RANDOM}`));

test.each([
  ['/#access_token=«a»&state=1'],
  ['/#/access_token=«a»'],
  ['/#/done?id_token=«a»'],
  ['/a;jsessionid=«A.node1»;v=2/b?page=2'],
  ['/a;jsessionid=«A»?page=2'],
  ['/?a=1;token=«a/b»'],
  ['/?next=/a?token=«a»&page=2'],
  ['/?next=%2Fa%3Ftoken%3D«a%2526b»%26page%3D2&b=1'],
  ['/?next=%2fa%3bjsessionid%3d«a»%3fpage%3d2'],
  ['/?next=%2Fa%3Fto%3D%252Fb%253Fjwt%253D«a»%2526c%253D1%26d%3D2'],
  ['/?next=https%3A%2F%2F«ann%3Apw»%40example.com%2F'],
  ['/?token=«a%26b%23c»&b=1'],
  [`/?t=«${JWT}»&next=%2Fa%2F«${JWT}»`],
  [`/in/«${JWT}»/a`],
  [`/?code=«${RANDOM}»&sid=«${RANDOM}»&key=«${RANDOM}»`],
  [`/?code=DE&session=2026&sid=42&key=ABC-1234&id=${RANDOM}&token=`],
  ['/@ann/token/a?to=ann@example.org'],
])('%s', (marked) => {
  expect(withoutSecrets(SITE + marked.replace(/[«»]/g, ''))).toBe(SITE + marked.replace(/«.*?»/g, 'REDACTED'));
});

test.each([
  ['https://ann:p@ss@example.org/', 'https://example.org/'],
  ['https://ann:p/w@example.org/', 'https://example.org/'],
  ['https:/ann:pw@example.org/?token=a', 'https:/example.org/?token=REDACTED'],
  ['example.org/?token=a', 'example.org/?token=REDACTED'],
])('%s is shown as %s', (given, shown) => expect(withoutSecrets(given)).toBe(shown));

test('redacting twice changes nothing more', () => {
  const piece = fc.constantFrom(...`? & ; # = / @ :// % %25 %3D %26 %3F %253D token key a ${JWT} ${RANDOM}`.split(' '));
  const property = fc.property(fc.array(piece, { maxLength: 20, size: 'max' }), (pieces) => {
    const once = withoutSecrets(`${SITE}/${pieces.join('')}`);
    expect(withoutSecrets(once)).toBe(once);
  });
  fc.assert(property, { numRuns: 20_000, seed: 1 });
});
