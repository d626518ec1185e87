export type Scalar = string | number | boolean;

/** A typed value, or else advice for the text that is not one. The advice may be empty. */
export type Reading = { value: Scalar } | { advice: string };
