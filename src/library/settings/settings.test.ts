import { describe, expect, test } from 'vitest';
import { parse } from 'yaml';
import { formatMessages } from '../format-messages.ts';
import { defaultSettings, checkSettings, resolveSettings } from './resolve.ts';
import { fieldsOf, SECTIONS } from './sections.ts';
import {
  describeIgnored,
  exportSettings,
  importSettings,
  loadSettings,
  parseAssignment,
} from './yaml.ts';

describe('settings', () => {
  test('every setting has a default that passes its own check', () => {
    const defaults = defaultSettings();
    expect(checkSettings(defaults)).toEqual(defaults);
    for (const section of SECTIONS) {
      expect(Object.keys(defaults[section]).sort()).toEqual(
        fieldsOf(section)
          .map(({ key }) => key)
          .sort(),
      );
    }
  });

  test("a group's pace is slower unless it is set", () => {
    expect(resolveSettings({ telegram: { chat: 'group' } }).telegram.edit_rate_limit).toBe(0.3);
    expect(
      resolveSettings({ telegram: { chat: 'group', edit_rate_limit: 2 } }).telegram.edit_rate_limit,
    ).toBe(2);
  });

  test('own settings win over the preset', () => {
    const { telegram } = resolveSettings({
      preset: 'edit-in-place',
      telegram: { chunk_size: 900, edit_rate_limit: undefined },
    });
    expect(telegram).toMatchObject({ edit_rate_limit: 3, show_thinking: false, chunk_size: 900 });
  });

  test.each([
    [
      { telegram: { edit_rate_limt: 3 } },
      'Unknown setting telegram.edit_rate_limt. Did you mean telegram.edit_rate_limit?',
    ],
    [{ chunk_size: 500 }, 'Did you mean telegram.chunk_size?'],
    [
      { discord: { chunk_size: 2001 } },
      'discord.chunk_size must be a whole number from 200 to 2000, not 2001.',
    ],
    [{ telegram: { edit_rate_limit: 31 } }, 'must be a number from 0.05 to 30'],
    [{ discord: { strategy: 'draft' } }, 'must be one of rollover, tail, final'],
    [{ simulation: { faults: [{ on: 'edit', do: 'flood' }] } }, 'must have either nth or rate'],
    [{ simulation: { limits: [{ calls: 1 }] } }, 'simulation.limits.0.seconds is missing.'],
  ])('%j is refused by name', (input, message) => {
    expect(() => checkSettings(input)).toThrow(message);
  });
});

describe('settings as YAML', () => {
  test('what is exported imports unchanged', () => {
    const settings = {
      preset: 'discord-chunks',
      discord: { footer: '#{branch}: {steps}' },
      simulation: { faults: [{ on: 'edit', nth: 2, do: 'flood' }] },
    };
    expect(importSettings(exportSettings({ ...settings, telegram: {} }))).toEqual({
      settings,
      ignored: [],
    });
  });

  test("a bot's own file imports, as people save it, with a note that holds no values", () => {
    const file =
      '\uFEFF# My bot\r\n\r\nlog: debug\r\nTelegram:\r\n  token: 1:secret\r\n  editRateLimit: 2\r\n  Chat: Group\r\ndiscord:\r\n';
    const { settings, ignored } = importSettings(file);
    expect(settings).toEqual({ telegram: { edit_rate_limit: 2, chat: 'group' } });
    expect(describeIgnored(ignored)).toBe(
      "Ignored, as not streamscope's settings: log, telegram.token.",
    );
  });

  test('a typo is a note on import and an error on load', () => {
    const file = 'telegram:\n  chunk_sise: 500';
    expect(describeIgnored(importSettings(file).ignored)).toContain(
      'did you mean telegram.chunk_size?',
    );
    expect(() => loadSettings(file)).toThrow('Did you mean telegram.chunk_size?');
  });

  test('broken YAML names its line', () => {
    expect(() => importSettings('telegram:\n  chat: group\n chunk_size: 5')).toThrow(/^Line 3: /);
  });

  test.each([
    ['telegram.edit_rate_limit=3', { telegram: { edit_rate_limit: 3 } }],
    ['discord.footer={steps} steps #{branch}', { discord: { footer: '{steps} steps #{branch}' } }],
    ['discord.footer="quoted"', { discord: { footer: 'quoted' } }],
    [
      'simulation.faults=[{on: final, nth: 1, do: flood}]',
      { simulation: { faults: [{ on: 'final', nth: 1, do: 'flood' }] } },
    ],
  ])('%s is one setting', (assignment, settings) => {
    expect(parseAssignment(assignment)).toEqual(settings);
  });
});

describe('a setting in the wrong place', () => {
  test.each([
    ['tool_output: off', 'Did you mean telegram.tool_output? On the other platform it is discord.'],
    ['Show-Thinking: maybe', 'Did you mean telegram.show_thinking?'],
    ['seed: 3', 'Did you mean simulation.seed?'],
    ['simulation:\n  max_chunks: 3', 'Did you mean telegram.max_chunks?'],
    ['discord:\n  chat: group', 'Did you mean telegram.chat?'],
    ['telegram:\n  preset: edit-in-place', 'Did you mean preset?'],
    ['telegram:\n  discord:\n    footer: a', 'Did you mean discord.footer?'],
    ['settings:\n  discord:\n    chunk_size: 500', 'Did you mean discord.chunk_size?'],
    ['bot:\n  tool_output: off', 'Did you mean telegram.tool_output?'],
    ['discord.tool_output: off', 'must be nested: put tool_output under discord.'],
  ])('%j is refused with the right place, as YAML and as an object', (yaml, message) => {
    expect(() => importSettings(yaml)).toThrow(message);
    expect(() => checkSettings(parse(yaml))).toThrow(message);
  });

  test('is refused in an assignment, and beside the option that should hold it', () => {
    expect(() => parseAssignment('tool_output=off')).toThrow('Did you mean telegram.tool_output?');
    for (const stray of [{ tool_output: 'off' }, { telegram: { tool_output: 'off' } }]) {
      expect(() => formatMessages('a', { platform: 'telegram', ...stray })).toThrow(
        'Did you mean settings.telegram.tool_output?',
      );
    }
  });

  test("is not a bot's own key of the same name", () => {
    const file = 'bot:\n  name: a\nchat: 12345\nlimits:\n  daily: 5\nrag:\n  chunk_size: 512';
    expect(loadSettings(file).ignored).toHaveLength(4);
  });
});

test.each([
  ['with CR alone for line ends', 'discord:\r  footer: a\u00a0b\r'],
  ['in a fence after a byte-order mark', '\uFEFF~~~yaml\r\ndiscord:\r\n  footer: a\u00a0b\r\n~~~'],
  ['in a code fence', '```yaml\ndiscord:\n  footer: a\u00a0b\n```\n'],
  ['with no-break spaces', 'discord:\n\u00a0\u00a0footer:\u00a0a\u00a0b\n'],
])('a file %s gives the same settings', (_form, text) => {
  expect(importSettings(text)).toEqual({
    settings: { discord: { footer: 'a\u00a0b' } },
    ignored: [],
  });
});

test('a misspelled setting in the right place is told its spelling', () => {
  expect(() => checkSettings({ telegram: { chunksize: 300 } })).toThrow(
    'telegram.chunksize is misspelled. Did you mean telegram.chunk_size?',
  );
  expect(() => checkSettings({ discord: { chunkSize: 300 } })).toThrow('mean discord.chunk_size?');
});
