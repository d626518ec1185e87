import { afterAll, beforeAll, describe, expect, test } from 'vitest';
import { parse } from '../../core/parse/parse';
import { isAvailable } from '../support/tools';
import { CHROMIUM, startChromium } from './chromium';
import { queriesFor } from './generate-selectors';

const PAGES = {
  forms: `<form id=f><input type=radio name=a checked><input type=RADIO name=a checked><input type=radio name=A checked>
    <input type=checkbox name=a checked required><input type=text checked readonly><input type=range required>
    <fieldset disabled><legend><input><fieldset><button></button></fieldset></legend><legend><input required></legend>
      <fieldset><legend><textarea></textarea></legend></fieldset><select><optgroup><option></select></fieldset></form>
    <input type=radio name=a checked><input type=radio name=A form=f checked><input type=radio checked>
    <input type=radio checked><table><form><tr><td><input type=radio name=a checked></form></table>
    <select required><option disabled><optgroup disabled><option></optgroup><optgroup><option><option></select>
    <select><option selected><option selected><option></select><select size=3><option></select>
    <select multiple><option selected><option selected><option></select><select disabled><option></select>
    <datalist><option selected><option disabled></datalist><p disabled checked required></p>
    <div contenteditable><p><b contenteditable=false><i></i></b><svg><input disabled /></svg></div>`,
  structure: `<div class=a><h2>A</h2><b class=price>1</b></div><div><h2>B</h2><div class="a b"><b class=price>2</b></div></div>
    <dl><dt class=a>x<!-- --><dd><b></b><dd class=b><i><b> </b></i><dt><dd></dl><template><p class=a></template>
    <ul><li class=a><ul><li class=b><li><ul><li class=a></ul></ul><li class="a:b"><li class="a b"><li></ul>
    <noscript><p class=a></noscript><table><tr><th>x<td class=a><td><tr class=b><td></table>`,
  names: `<meta http-equiv=Content-Language content=fr><link href=x rel=NEXT><a href="" target=_BLANK></a><a name=x></a>
    <img usemap=#m><map name=m><area href=x><area></map>
    <p class="a&nbsp;b c&#x2003;d\te" id=É title="É&nbsp;x"><p class="É 1st w-1/2 £5 😀" id=1 lang=en-GB><b lang="">x</b>
    <p class=A id=Ab lang=de-Latn-DE data-x="a&quot;b\\c)" dir=RTL><p lang=en_US><p xml:lang=en title="a\nb">
    <svg viewBox="0 0 1 1" lang=de><linearGradient class=A /><a href=x /><a xlink:href=x /><style type=A></style>
      <foreignObject><p class=a></p></foreignObject></svg><math><mi definitionURL=x>x</mi></math><my-Tag></my-Tag>`,
};

describe.runIf(isAvailable(CHROMIUM, 'The comparison of selectors', 'chromium on PATH'))('as in Chromium', () => {
  let browser: Awaited<ReturnType<typeof startChromium>>;
  beforeAll(async () => void (browser = await startChromium()));
  afterAll(() => browser.stop());

  describe.each(['<!doctype html>', ''])('with the doctype %j', (doctype) => {
    test.each(Object.entries(PAGES))('selectors on %s', async (name, page) => {
      const read = () => parse(doctype + page, { parser: 'auto', scripting: true });
      const result = await browser.compare(read(), queriesFor(read(), 1500, doctype + name));
      expect(result).toMatchObject({ otherTree: '', refused: [], differences: [] });
      expect(result.matching).toBeGreaterThan(400);
    });
  });

  test('no script of the page runs, and a refresh is not followed', async () => {
    const page = '<meta http-equiv=refresh content="0;url=/next"><p><script>document.write("<b></b>")</script>';
    const result = await browser.compare(parse(page, { parser: 'auto', scripting: true }), [{ selector: 'p' }]);
    expect(result).toMatchObject({ otherTree: '', matching: 1, differences: [] });
  });

  test('Chromium keeps elements in a select that the parser drops', async () => {
    const document = parse('<select><option><b>x</b></select>', { parser: 'auto', scripting: true });
    expect((await browser.compare(document, [])).otherTree).toBe('elements in a select');
  });
});
