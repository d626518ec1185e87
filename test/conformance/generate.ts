// Generates seeded random markup that exercises the edge cases of the HTML tokenizer and tree builder.

const TAGS =
  `a b i nobr font p div span h1 h2 li ul dd pre listing textarea title script style xmp iframe noembed noframes noscript
  table caption colgroup col tbody thead tr td th select option optgroup template form button input br hr img image html
  head body frameset frame svg math foreignObject desc mi mtext annotation-xml linearGradient ruby rt object DIV Script
  x-İ \u212Abd`.split(/\s+/);
const ATTRIBUTES = [
  ' id=a',
  ' class="x y"',
  " title='a>b'",
  ' ID=b',
  ' a',
  ' b=',
  ' =c',
  ' d = "e"',
  '/',
  ' / ',
  ' href=/x/',
  ' f="&amp;&copy=&notit;"',
  ' g=&lt',
  ' type=hidden',
  ' color=red',
  ' encoding="text/html"',
  ' viewbox="0"',
  ' xlink:href=u',
  '\r\nh="1\r\n2\r3"',
  ' "i"=j',
  ' k="l"m',
  " n=o'p",
  ' \u212A=1',
  ' 😀=😀',
  ' q==r',
  ' s/=t',
  '\f',
];
const PIECES = [
  'x',
  'two words',
  ' ',
  '\n',
  '\r\n',
  '\r',
  '\t',
  '\f',
  '\n\n',
  '😀',
  'e\u0301',
  '\u00a0',
  '&amp;',
  '&amp',
  '&#10;',
  '&#13;',
  '&#32;',
  '&#x1F600;',
  '&#0;',
  '&notit;',
  '&NotEqualTilde;',
  '&',
  '&#',
  '&#x',
  '<',
  '>',
  '< a',
  '<3',
  '"',
  "'",
  '=',
  '-',
  '--',
  '-->',
  '--!>',
  '<!--',
  '<!-->',
  '<!--->',
  '<!-- c -->',
  '<!',
  '<!x>',
  '<!😀>',
  '<?pi?>',
  '</>',
  '</ x>',
  '</',
  '<![CDATA[',
  ']]>',
  '<![CDATA[a&amp;<b>]]>',
  '<!DOCTYPE html>',
  '<!doctype html PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">',
  '<!DOCTYPE>',
  '<script ',
  '</script',
];
const RARE_PIECES = ['\0', '<plaintext>', '\ud83d', '\ufeff'];
/**
 * Closes any open attribute, comment, CDATA section or raw-text element. The fast parser gives up on input that ends
 * inside a token, so without this suffix it would often go untested.
 */
const ENDING = `"'>"'>-->]]></script></script></style></title></textarea></xmp></iframe></noembed></noframes></noscript>`;

/**
 * Returns a generator of integers from 0 up to but excluding `bound`. The same seed produces the same sequence
 * (mulberry32).
 */
export function seededRandom(seed: number) {
  let state = seed;
  return (bound: number) => {
    state = (state + 0x6d2b79f5) | 0;
    let mixed = Math.imul(state ^ (state >>> 15), state | 1);
    mixed ^= mixed + Math.imul(mixed ^ (mixed >>> 7), mixed | 61);
    return Math.floor((((mixed ^ (mixed >>> 14)) >>> 0) / 2 ** 32) * bound);
  };
}

function generateMarkup(random: (bound: number) => number, size = 1 + random(24)) {
  const pick = (list: string[]) => list[random(list.length)]!;
  const attributes = () => Array.from({ length: random(3) }, () => pick(ATTRIBUTES)).join('');
  return Array.from({ length: size }, () => {
    const [roll, tag] = [random(200), pick(TAGS)];
    if (roll < 60) return `<${tag}${attributes()}>`;
    if (roll < 80) return `<${tag}>${pick(PIECES)}${pick(PIECES)}</${tag}>`;
    if (roll < 110) return `</${tag}${random(6) ? '' : attributes()}>`;
    return pick(roll === 199 ? RARE_PIECES : PIECES);
  }).join('');
}

/** Returns an excerpt of a real page with a few random deletions and insertions. */
function mutateMarkup(random: (bound: number) => number, page: string) {
  const start = random(page.length);
  let markup = page.slice(start, start + 50 + random(1200));
  for (let edits = 1 + random(4); edits > 0; edits--) {
    const at = random(markup.length);
    markup = markup.slice(0, at) + generateMarkup(random, random(3)) + markup.slice(at + random(12));
  }
  return markup;
}

/** Yields `count` documents. A quarter are mutated excerpts of the pages, and the rest are generated. */
export function* fuzzed(pages: { source: string }[], count: number, seed: number) {
  const random = seededRandom(seed);
  for (let index = 0; index < count; index++) {
    const page = index % 4 === 0 ? pages[random(pages.length)] : undefined;
    const source = (page ? mutateMarkup(random, page.source) : generateMarkup(random)) + (index % 3 > 0 ? ENDING : '');
    yield { name: JSON.stringify(source), source, scripting: index % 5 > 0 };
  }
}
