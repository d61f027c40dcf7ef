import fc from 'fast-check';

type Mutation = (text: string, place: number) => string;

const DEPTH = 5000;

/** As JSON text, since some of them no value would be written as. */
const ODD_VALUES = [
  ...'null true 0 -1 0.5 1e15 1e308 1e999 "" [] {} [null]'.split(' '),
  '"\\ud800"',
  '"constructor"',
  '"+275760-09-13T00:00:00.000Z"',
  '{"__proto__":{"type":"text"}}',
  '{"toString":null}',
  '['.repeat(DEPTH) + ']'.repeat(DEPTH),
];

const ODD_TEXT = [
  '\ud800',
  '\0',
  '\r',
  '\\',
  '&#x110000;',
  '\n__proto__: {a: 1}\n',
  ...['[', '> ', '- ', '<b>', '_a *b '].map((opening) => opening.repeat(300)),
];

/** A JSON string, number or literal that follows a key or stands in a list. */
const SCALAR = /(?<=[:,[] ?)(?:"(?:[^"\\]|\\.)*"|-?[\d.]+|true|false|null)(?=\s*[,\]}])/g;

function replaceValue(value: string): Mutation {
  return (text, place) => {
    const scalars = [...text.matchAll(SCALAR)];
    const old = scalars[Math.floor(place * scalars.length)];
    return old ? text.slice(0, old.index) + value + text.slice(old.index + old[0].length) : text;
  };
}

function insert(piece: string): Mutation {
  return (text, place) => truncate(text, place) + piece + text.slice(place * text.length);
}

function truncate(text: string, place: number): string {
  return text.slice(0, place * text.length);
}

function reverseLines(text: string, place: number): string {
  const lines = text.split('\n');
  const reversed = lines.splice(place * lines.length).reverse();
  return [...lines, ...reversed].join('\n');
}

const mutation = fc.oneof(
  { arbitrary: fc.constantFrom(...ODD_VALUES.map(replaceValue)), weight: 3 },
  fc.constantFrom(...ODD_TEXT.map(insert)),
  fc.constantFrom<Mutation>(truncate, reverseLines),
);
const place = fc.noBias(fc.nat(9999)).map((n) => n / 10_000);

/** The text, damaged in one or two places. */
export function mutationsOf(text: string): fc.Arbitrary<string> {
  return fc
    .array(fc.tuple(mutation, place), { minLength: 1, maxLength: 2 })
    .map((steps) => steps.reduce((damaged, [mutate, at]) => mutate(damaged, at), text));
}
