// The app's build gives markdown-it this in place of the package `entities`, whose table of HTML's
// named characters is an eighth of the worker's size, and which few replies need.

let decode: ((text: string) => string) | undefined;
let wasMissed = false;

export function decodeHTMLStrict(text: string): string {
  wasMissed ||= !decode;
  return decode?.(text) ?? text;
}

/** Does `work`. If it needed the table, loads that and does the work again. */
export async function withEntities<Result>(work: () => Result | Promise<Result>): Promise<Result> {
  const result = await work();
  if (!wasMissed) return result;
  decode = (await import('entities/decode')).decodeHTMLStrict;
  wasMissed = false;
  return work();
}
