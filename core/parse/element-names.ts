// Classifies HTML elements by name. Users' expected results depend on these lists, so any change is a breaking change.

export const nameSet = (list: string): ReadonlySet<string> => new Set(list.split(/\s+/));

/** The content of these elements is left out of the surrounding text. */
export const SKIPPED_ELEMENTS = nameSet(
  'script style noscript svg template title iframe noembed noframes datalist rt rp annotation annotation-xml audio video canvas',
);

/** These elements start and end a line. */
export const BLOCK_ELEMENTS = nameSet(
  `address article aside blockquote body br button caption center dd details dialog dir div dl dt fieldset figcaption
  figure footer form h1 h2 h3 h4 h5 h6 header hgroup hr legend li listing main menu nav ol optgroup option p plaintext
  pre search section select summary table tbody td textarea tfoot th thead tr ul xmp`,
);

/** Inside these elements, a newline in the source ends a line. */
export const PREFORMATTED_ELEMENTS = nameSet('pre textarea listing xmp plaintext');

export const HEADINGS = nameSet('h1 h2 h3 h4 h5 h6');

/** Which of the lists above a name is in. */
export interface TextRole {
  readonly isSkipped: boolean;
  readonly isBlock: boolean;
  readonly isPreformatted: boolean;
  readonly isHeading: boolean;
}

function roleFromLists(name: string): TextRole {
  return {
    isSkipped: SKIPPED_ELEMENTS.has(name),
    isBlock: BLOCK_ELEMENTS.has(name),
    isPreformatted: PREFORMATTED_ELEMENTS.has(name),
    isHeading: HEADINGS.has(name),
  };
}

const INLINE_ROLE = roleFromLists('');
const ROLES = new Map([...SKIPPED_ELEMENTS, ...BLOCK_ELEMENTS].map((name) => [name, roleFromLists(name)]));

/**
 * Looked up once per element, which saves several lookups in every walk. `ROLES` covers headings and preformatted
 * elements too, because they are all blocks.
 */
export function textRoleOf(name: string): TextRole {
  return ROLES.get(name) ?? INLINE_ROLE;
}

export const VOID_ELEMENTS = nameSet(
  'area base basefont bgsound br col embed frame hr img input keygen link meta param source track wbr',
);

/** HTML lets authors leave out these end tags. */
export const OPTIONAL_END_TAGS = nameSet(
  'body caption colgroup dd dt head html li optgroup option p rb rp rt rtc tbody td tfoot th thead tr',
);

/** Elements that mark up one entry of a list. */
export const ITEM_TAGS = nameSet('li tr article');
