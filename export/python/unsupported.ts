/** Something in a rule that the Python module cannot do exactly. The message says what, and what to write instead. */
export class Unsupported extends Error {}
