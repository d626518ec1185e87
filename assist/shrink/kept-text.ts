import { Parser } from 'htmlparser2';
import type { Range } from '../../core/range';

export interface KeptText {
  /** `text`, `script`, `comment`, or an attribute's name. */
  place: string;
  text: string;
  /** In the small page. */
  range: Range;
}

/** Everything in a page but its tags, ids and classes. It reads tokens, since a failing page may have no tree. */
export function keptTextOf(source: string): KeptText[] {
  const kept: KeptText[] = [];
  let isInScript = false;
  const keep = (place: string, text: string): void => {
    if (text.trim())
      kept.push({ place, text: text.trim(), range: { start: parser.startIndex, end: parser.endIndex + 1 } });
  };
  const parser: Parser = new Parser(
    {
      onopentagname: (name) => void (isInScript = name === 'script'),
      onclosetag: () => void (isInScript = false),
      onattribute: (name, value) => keep(name, /^(?:id|class|charset|type)$/.test(name) ? '' : value),
      ontext: (text) => keep(isInScript ? 'script' : 'text', text),
      oncomment: (text) => keep('comment', text),
    },
    { decodeEntities: false },
  );
  parser.end(source);
  return kept;
}
