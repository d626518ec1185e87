/** A request that cannot be met as it was made. The message is all that the user needs, so no stack is shown. */
export class UserError extends Error {
  override readonly name = 'UserError';
}
