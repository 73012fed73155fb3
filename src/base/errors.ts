/** A fault that the user can mend. The command line prints its message with no stack trace. */
export class UserError extends Error {
  override name = 'UserError';
}

export const messageOf = (error: unknown): string => (error instanceof Error ? error.message : String(error));

/** A handler for what needs none. */
export const ignore = (): undefined => undefined;
