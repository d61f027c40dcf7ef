// Fills in the settings page between each `<!-- npm run docs: NAME -->` and `<!-- end -->`.
import { readFileSync, writeFileSync } from 'node:fs';
import { format, resolveConfig } from 'prettier';
import type { Field } from '../src/core/settings/fields.ts';
import type { Section } from '../src/core/settings/schema.ts';
import { defaultSettings } from '../src/library/settings/resolve.ts';
import { PRESETS, fieldsOf } from '../src/library/settings/sections.ts';
import { exportSettings } from '../src/library/settings/yaml.ts';
import { settingsFor } from '../src/library/sweep/chats.ts';
import { PLATFORMS, PLATFORM_NAMES } from '../src/platforms/index.ts';

const PAGE = 'docs/settings.md';

const code = (value: unknown): string => `\`${String(value)}\``;

function valuesOf(field: Field): string {
  if (field.control === 'number') return `${field.min} to ${field.max}`;
  if (field.control === 'choice') return field.options.map(code).join(', ');
  return field.control === 'switch' ? '`true`, `false`' : field.control;
}

function defaultOf(section: Section, key: string): string {
  const [usual, inGroup] = (['private', 'group'] as const).map((chat) => {
    const value: unknown = Reflect.get(defaultSettings(settingsFor(chat, {}))[section], key);
    return String(value) === '' ? 'none' : code(value);
  });
  return usual === inGroup || key === 'chat' ? `${usual}` : `${usual} (${inGroup} in a group)`;
}

/** A field's default, values and meaning. */
function cellsOf(section: Section, field: Field & { key: string }): string[] {
  return [defaultOf(section, field.key), valuesOf(field), field.description];
}

function table(rows: string[][]): string {
  const head = [['Setting', 'Default', 'Values', 'Meaning'], Array<string>(4).fill('---')];
  return [...head, ...rows].map((cells) => `| ${cells.join(' | ')} |`).join('\n');
}

/** A cell is that of the first platform with the setting, and names another only where it differs. */
function platformRow(key: string): string[] {
  const having = PLATFORMS.flatMap((platform) =>
    fieldsOf(platform)
      .filter((field) => field.key === key)
      .map((field) => ({ name: PLATFORM_NAMES[platform], cells: cellsOf(platform, field) })),
  );
  const only =
    having.length < PLATFORMS.length
      ? ` (${having.map(({ name }) => name).join(' and ')} only)`
      : '';
  const cells = (having[0]?.cells ?? []).map((first, column) => {
    const others = having.filter((other) => other.cells[column] !== first);
    return [first, ...others.map((other) => `${other.name}: ${other.cells[column]}`)].join('<br>');
  });
  return [code(key) + only, ...cells];
}

const platformKeys = PLATFORMS.flatMap((platform) => fieldsOf(platform).map(({ key }) => key));
const platformRows = [...new Set(platformKeys)].map(platformRow);

const simulationRows = fieldsOf('simulation').map((field) => [
  code(field.key),
  ...cellsOf('simulation', field),
]);

const presets = Object.entries(PRESETS).map(
  ([name, { shows, settings }]) =>
    `### ${code(name)}\n\n${shows}\n\n\`\`\`yaml\n${exportSettings(settings)}\`\`\``,
);

const PARTS: Record<string, string> = {
  platforms: table(platformRows),
  simulation: table(simulationRows),
  presets: presets.join('\n\n'),
};

const page = readFileSync(PAGE, 'utf8').replaceAll(
  /(<!-- npm run docs: (\w+) -->).*?(<!-- end -->)/gs,
  (_, start: string, name: string, end: string) => [start, PARTS[name], end].join('\n\n'),
);
const formatted = await format(page, { ...(await resolveConfig(PAGE)), filepath: PAGE });
if (process.argv.includes('--print')) process.stdout.write(formatted);
else writeFileSync(PAGE, formatted);
