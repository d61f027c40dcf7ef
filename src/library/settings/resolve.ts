import { closest, distance } from 'fastest-levenshtein';
import * as v from 'valibot';
import { InputError } from '../../core/input-error.ts';
import {
  simulationDefaults,
  type PlatformSettings,
  type Settings,
  type SettingsInput,
} from '../../core/settings/schema.ts';
import { shorten } from '../../core/text.ts';
import { PLATFORMS, byPlatform } from '../../platforms/index.ts';
import { describeMisplaced } from './misplaced.ts';
import { PRESETS, settingsInputSchema, bySection, fieldsOf, SECTIONS } from './sections.ts';

const MOST_FAULTS = 5;

/** The setting that `path` may be a misspelling of, where one is near enough. */
export function nearestSetting(path: string): string | undefined {
  const settings = SECTIONS.flatMap((section) =>
    fieldsOf(section).map(({ key }) => `${section}.${key}`),
  );
  const name = (dotted: string): string => dotted.slice(dotted.indexOf('.') + 1).toLowerCase();
  const isNear = (known: string): boolean =>
    distance(name(path), name(known)) <= name(known).length / 3 ||
    (name(path).length > 3 && name(known).startsWith(name(path)));
  const near = ['preset', ...SECTIONS, ...settings].filter(isNear);
  // Without a section, the default platform's is likelier than the one with the shortest name.
  const dotted = path.includes('.') ? path : `${PLATFORMS[0]}.${path}`;
  return near.length > 0 ? closest(dotted, near) : undefined;
}

function describeIssue(issue: v.BaseIssue<unknown>): string {
  const path = shorten(v.getDotPath(issue) ?? 'The settings');
  if (issue.type !== 'strict_object') {
    const given = issue.received === 'Object' ? '' : `, not ${shorten(issue.received)}`;
    return `${path} ${issue.message}${given}.`;
  }
  if (issue.expected === 'Object') return `${path} must be a mapping of names to values.`;
  if (issue.expected !== 'never') return `${path} is missing.`;
  const isInsideList = issue.path?.some(({ type }) => type === 'array');
  const misplaced = !isInsideList && describeMisplaced(path, issue.path?.at(-1)?.value);
  if (misplaced) return misplaced;
  const nearest = isInsideList ? undefined : nearestSetting(path);
  return `Unknown setting ${path}.${nearest ? ` Did you mean ${nearest}?` : ''}`;
}

/** Checks settings that came from outside. Throws an `InputError` that names the first faults. */
export function checkSettings(input: unknown): SettingsInput {
  const result = v.safeParse(settingsInputSchema, input);
  if (result.success) return result.output;
  const faults = result.issues.slice(0, MOST_FAULTS).map(describeIssue);
  const more = result.issues.length - faults.length;
  if (more > 0) faults.push(`${more} more ${more === 1 ? 'is' : 'are'} wrong.`);
  throw new InputError(faults.join(' '));
}

function overlay<Values extends object>(under?: Values, over?: Values): Values | undefined {
  const given = Object.entries(over ?? {}).filter(([, value]) => value !== undefined);
  return given.length > 0 ? ({ ...under, ...Object.fromEntries(given) } as Values) : under;
}

/** Later layers win. */
export function mergeSettings(...layers: SettingsInput[]): SettingsInput {
  return layers.reduce(
    (under, over) => ({
      preset: over.preset ?? under.preset,
      ...bySection((section) => overlay<object>(under[section], over[section])),
    }),
    {},
  );
}

/** Once `tool_output` is set, it also governs lines of plain text that look like tool activity. */
function impliedBy(given: Partial<PlatformSettings> = {}): Partial<PlatformSettings> {
  return given.tool_output ? { tool_output_scope: 'all' } : {};
}

/** Checks `input`, then lays it over its preset and the defaults. */
export function resolveSettings(input: SettingsInput = {}): Settings {
  const own = checkSettings(input);
  const given = mergeSettings(own.preset ? PRESETS[own.preset].settings : {}, own);
  const defaults = defaultSettings(given);
  const sections = byPlatform((_, platform) => ({
    ...defaults[platform],
    ...impliedBy(given[platform]),
    ...given[platform],
  }));
  return { ...sections, simulation: { ...defaults.simulation, ...given.simulation } } as Settings;
}

/** A default may depend on what is `given`, as a pace does on the kind of chat. */
export function defaultSettings(given: SettingsInput = {}): Settings {
  const sections = byPlatform((row, platform) => row.defaults(given[platform] ?? {}));
  return { ...sections, simulation: simulationDefaults() } as Settings;
}

/**
 * What settings that were saved with the first release must add to show what they showed: its
 * defaults, for each setting that neither they nor their preset name.
 */
export function firstDefaultsFor(saved: SettingsInput): SettingsInput {
  const preset = saved.preset && PRESETS[saved.preset].settings;
  return byPlatform(({ firstDefaults = {} }, platform) => {
    const named: Record<string, unknown> = { ...preset?.[platform], ...saved[platform] };
    return Object.fromEntries(
      Object.entries(firstDefaults).filter(([key]) => named[key] === undefined),
    );
  });
}

/**
 * What settings that were saved before `pace` and `calls_per_second` existed must add to show what
 * they showed. Neither is added where its default changes nothing.
 */
export function earlierPaceFor(saved: SettingsInput): SettingsInput {
  const today = resolveSettings(saved);
  // A chat has one call in flight at a time, so its calls are at least a round trip apart.
  const shortestTripMs = today.simulation.latency_ms - today.simulation.jitter_ms;
  return byPlatform((_, platform) => {
    const { pace, calls_per_second } = today[platform];
    const isHeldBack = shortestTripMs <= 1000 / calls_per_second;
    return {
      ...(pace !== 'fixed' && { pace: 'fixed' as const }),
      ...(isHeldBack && { calls_per_second: 0 }),
    };
  });
}
