import { distance } from 'fastest-levenshtein';
import { type Document, LineCounter, parseDocument, stringify } from 'yaml';
import { InputError } from '../../core/input-error.ts';
import { isObject } from '../../core/json.ts';
import type { Section, SettingsInput } from '../../core/settings/schema.ts';
import { shorten } from '../../core/text.ts';
import { describeMisplaced, foldKey } from './misplaced.ts';
import { checkSettings, nearestSetting } from './resolve.ts';
import { fieldsOf, SECTIONS } from './sections.ts';

const LONGEST_FILE = 1024 * 1024;
const TYPO_DISTANCE = 2;

export interface ImportedSettings {
  settings: SettingsInput;
  /** The keys that are no settings of ours, as in a bot's own configuration. */
  ignored: { key: string; nearest?: string }[];
}

/** Undoes what copying from a chat or a web page adds: a code fence, and no-break spaces up to a value. */
function tidy(text: string): string {
  return text
    .replace(/\r\n?/g, '\n')
    .replace(/^\uFEFF?(?:```|~~~).*/gm, '')
    .replace(/^[ \u00a0-]*(?:\w[\w-]*:\u00a0*)?/gm, (start) => start.replaceAll('\u00a0', ' '));
}

function toDocument(text: string, lineCounter: LineCounter): Document {
  try {
    // Its warnings would print parts of the file.
    return parseDocument(text, {
      lineCounter,
      prettyErrors: false,
      merge: true,
      logLevel: 'error',
    });
  } catch {
    // The parser lists every other fault, but runs out of stack on thousands of levels.
    throw new InputError('The YAML is nested too deeply.');
  }
}

function parseYaml(text: string): unknown {
  if (text.length > LONGEST_FILE) throw new InputError('The settings are over the limit of 1 MB.');
  const lineCounter = new LineCounter();
  const document = toDocument(tidy(text), lineCounter);
  const [error] = document.errors;
  if (error) {
    // The parser's own words may quote the file, at a place where it holds a token.
    const fault = error.code.toLowerCase().replaceAll('_', ' ');
    const { line } = lineCounter.linePos(error.pos[0]);
    throw new InputError(`This is not valid YAML (${fault}).`, line);
  }
  try {
    return document.toJS();
  } catch {
    throw new InputError('A YAML alias (a value that starts with *) cannot be resolved.');
  }
}

function matchKey<Key extends string>(given: string, keys: readonly Key[]): Key | undefined {
  return keys.find((key) => foldKey(key) === foldKey(given));
}

/** Reads the settings out of a YAML (or JSON) file that may hold other things too. */
export function importSettings(text: string): ImportedSettings {
  const file = parseYaml(text) ?? {};
  if (!isObject(file)) {
    throw new InputError(
      'The settings must be a mapping, with keys such as telegram: and discord:.',
    );
  }
  const ignored: ImportedSettings['ignored'] = [];

  function pick(values: object, keys: readonly string[], prefix: string): [string, unknown][] {
    return Object.entries(values).flatMap(([given, value]): [string, unknown][] => {
      const key = matchKey(given, keys);
      const misplaced = !key && describeMisplaced(prefix + given, value);
      if (misplaced) throw new InputError(misplaced);
      if (!key) ignored.push({ key: prefix + given, nearest: nearestSetting(prefix + given) });
      // A key with nothing after it sets nothing.
      return key && value !== null ? [[key, value]] : [];
    });
  }

  function readSection(section: Section, values: unknown): unknown {
    if (!isObject(values)) return values;
    const keys = fieldsOf(section).map(({ key }) => key);
    return Object.fromEntries(pick(values, keys, `${section}.`));
  }

  const entries = pick(file, ['preset', ...SECTIONS], '').map(([key, value]) => {
    const section = matchKey(key, SECTIONS);
    return [key, section ? readSection(section, value) : value];
  });
  return { settings: checkSettings(Object.fromEntries(entries)), ignored };
}

/** As `importSettings`, for where nobody reads a note: a key that is plainly a typo is an error. */
export function loadSettings(text: string): ImportedSettings {
  const imported = importSettings(text);
  for (const { key, nearest } of imported.ignored) {
    if (nearest && distance(key, nearest) <= TYPO_DISTANCE) {
      throw new InputError(`Unknown setting ${key}. Did you mean ${nearest}?`);
    }
  }
  return imported;
}

/** A sentence on what `importSettings` passed over; empty where it took everything. */
export function describeIgnored(ignored: ImportedSettings['ignored']): string {
  const keys = ignored.map(({ key, nearest }) =>
    nearest ? `${key} (did you mean ${nearest}?)` : shorten(key),
  );
  return keys.length > 0 ? `Ignored, as not streamscope's settings: ${keys.join(', ')}.` : '';
}

/** Reads `telegram.edit_rate_limit=3`. The value is YAML, except that text is also taken as typed. */
export function parseAssignment(assignment: string): SettingsInput {
  const [, path = '', text = ''] = /^([^=]+)=(.*)$/s.exec(assignment) ?? [];
  if (!path)
    throw new InputError(
      `Expected KEY=VALUE, such as telegram.edit_rate_limit=3, not ${shorten(assignment)}.`,
    );
  const keys = path.trim().toLowerCase().split('.');
  const section = matchKey(keys[0] ?? '', SECTIONS);
  const isText =
    section && fieldsOf(section).some(({ key, control }) => key === keys[1] && control === 'text');
  // Unquoted, YAML would end a footer at ` #` and take `{steps}` for a mapping.
  const value = isText && !/^["']/.test(text) ? text : parseYaml(text);
  return checkSettings(keys.reduceRight((inner, key) => ({ [key]: inner }), value));
}

export function exportSettings(settings: SettingsInput): string {
  const given = Object.entries(settings).filter(([, value]) => Object.keys(value ?? {}).length > 0);
  return stringify(Object.fromEntries(given));
}
