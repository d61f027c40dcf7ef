import { isObject, stringOf } from './json.ts';

/** Input or settings that cannot be used. The message names the cause and is fit to show a user. */
export class InputError extends Error {
  override name = 'InputError';
  /** The line at fault, counted from 1, where there is one. */
  readonly line: number | undefined;

  constructor(cause: string, line?: number) {
    super(line === undefined ? cause : `Line ${line}: ${cause}`);
    this.line = line;
  }
}

export function messageOf(error: unknown): string {
  if (error instanceof Error) return error.message;
  // An object's own `toString` says nothing, and one without a prototype has none.
  return isObject(error) ? stringOf(error.message) || 'an error with no message' : String(error);
}
