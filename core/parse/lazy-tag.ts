import type { html, Token } from 'parse5';
import { readAttributes } from './attributes';
import type { TagName } from './tag-names';

/** Most tags' attributes are never looked at, so they are tokenized on first use. */
export class LazyTag implements Token.TagToken {
  readonly tagName: string;
  readonly tagID: html.TAG_ID;
  readonly location = null;
  ackSelfClosing = false;
  private attributes: Token.Attribute[] | undefined = undefined;

  constructor(
    readonly type: Token.TagToken['type'],
    { name, id }: TagName,
    readonly selfClosing: boolean,
    /** Empty for a tag without attributes. */
    private readonly written: string,
  ) {
    this.tagName = name;
    this.tagID = id;
  }

  get attrs(): Token.Attribute[] {
    return (this.attributes ??= this.written ? readAttributes(this.written) : []);
  }

  /** The tag's source while its attributes have not been read. */
  get unread(): string | undefined {
    return this.attributes ? undefined : this.written;
  }
}
