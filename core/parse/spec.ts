// The spec path: parses HTML with parse5's tokenizer, which handles every input.
import { Token, Tokenizer } from 'parse5';
import { memoize } from '../memo';
import { copyString } from '../result';
import type { Document } from './tree';
import { TreeBuilder } from './tree-builder';

export function parseBySpec(source: string, scripting: boolean): Document {
  const builder = new TreeBuilder(source, scripting);
  const onText = ({ type, chars }: Token.CharacterToken): void => builder.addTextAtCursor(type, chars);
  const onTag = (token: Token.TagToken): void => {
    const { startOffset, endOffset } = token.location!;
    token.location = null;
    builder.addTag(token, startOffset, endOffset);
    builder.cursor.moveTo(endOffset, token.type === Token.TokenType.START_TAG && !builder.decodesReferences);
  };
  builder.tokenizer = new Tokenizer(
    { sourceCodeLocationInfo: true },
    {
      onStartTag: onTag,
      onEndTag: onTag,
      onCharacter: onText,
      onWhitespaceCharacter: onText,
      onNullCharacter: onText,
      onComment({ data, location }) {
        // parse5 misplaces the start of a comment such as `<!😀>`; the cursor is already there.
        builder.cursor.skipDropped(builder.textContext);
        builder.addComment(data, builder.cursor.offset, Math.min(location!.endOffset, source.length));
        builder.cursor.moveTo(location!.endOffset, false);
      },
      onDoctype(token) {
        builder.addDoctype(token, token.location!.startOffset, Math.min(token.location!.endOffset, source.length));
        builder.cursor.moveTo(token.location!.endOffset, false);
      },
      onEof() {},
    },
  );
  builder.tokenizer.write(source, true);
  return builder.finish();
}

/** Returns the token for a `<!doctype …>`. Nearly all pages use one of a few doctypes, so short ones are cached. */
export function readDoctype(declaration: string): Token.DoctypeToken {
  return declaration.length > MAX_CACHED_DOCTYPE_LENGTH
    ? tokenizeDoctype(declaration)
    : cachedDoctype(copyString(declaration));
}

const MAX_CACHED_DOCTYPE_LENGTH = 200;
const cachedDoctype = memoize(32, tokenizeDoctype);

function tokenizeDoctype(declaration: string): Token.DoctypeToken {
  let doctype: Token.DoctypeToken | undefined;
  const ignore = (): void => {};
  new Tokenizer(
    {},
    {
      onDoctype: (token) => void (doctype = token),
      onStartTag: ignore,
      onEndTag: ignore,
      onCharacter: ignore,
      onWhitespaceCharacter: ignore,
      onNullCharacter: ignore,
      onComment: ignore,
      onEof: ignore,
    },
  ).write(declaration, true);
  return doctype!;
}
