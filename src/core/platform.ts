import type { Dialect } from './chunk/dialect.ts';
import type { Described } from './settings/fields.ts';
import type { PlatformSettings } from './settings/schema.ts';
import type { CallKind } from './stream/transport.ts';

/**
 * Each platform's row, by the platform's name. The core names no platform: the table in
 * `platforms/index.ts` adds its rows to this interface, and the types below follow from them.
 */
export interface Platforms {}

export type Platform = keyof Platforms;

/** A kind of chat. No two platforms give one the same name. */
export type ChatKind = Platforms[Platform]['chats'][number]['kind'];

export type PresetName = Platforms[Platform]['presets'][number]['name'];

/** At most so many calls in any stretch of so many seconds. */
export interface CallWindow {
  calls: number;
  seconds: number;
}

/** A kind of chat on a platform. */
export interface ChatRow<Own = PlatformSettings, Kind extends string = ChatKind> {
  kind: Kind;
  /** Its label, such as `Private chat`. */
  name: string;
  /** The word before its id, as in `Discord channel 1001`. */
  noun: string;
  /** The platform's settings that choose this kind. */
  settings: Partial<Own>;
  hasDrafts: boolean;
  /** The flood limits that the adaptive pace assumes for paced messages, shortest first. */
  windows: readonly [CallWindow, ...CallWindow[]];
  /** The further limits on calls that add at least `growth` characters to the chat. */
  heavy?: { growth: number; windows: readonly CallWindow[] };
  /** The id of a simulated chat of this kind. */
  mockId: number | string;
  /** Whether an id is of this kind. The first kind takes every id that no other claims. */
  claims?: (id: number | string) => boolean;
}

/** All that a bot needs to know of a platform, besides its transport. `Own` is its settings. */
export interface PlatformRow<
  Own extends PlatformSettings = PlatformSettings,
  Kind extends string = ChatKind,
  Preset extends string = PresetName,
> {
  name: string;
  /** The longest message that it accepts. */
  messageCap: number;
  dialect: Dialect;
  /** The dialect that the settings choose, where the platform has more than the usual one. */
  dialectFor?(own: Own): Dialect;
  /** The calls that `edit_rate_limit` paces. Those in one lane share a gap. */
  lanes: Partial<Record<CallKind, 'messages' | 'drafts'>>;
  /** It drops a send that repeats another's nonce, so sending again is always safe. */
  dropsRepeatedSends: boolean;
  chats: readonly [ChatRow<Own, Kind>, ...ChatRow<Own, Kind>[]];
  fields: { [Key in keyof Own]: Described<Own[Key]> };
  /** One setting's default may depend on another that is `given`. */
  defaults(given: Partial<Own>): Own;
  /** Why some of its own settings make no difference under the others. */
  withoutEffect?(own: Own): { [Key in keyof Own]?: string | false };
  /** The defaults of the first release, where today's differ. Absent if the platform came later. */
  firstDefaults?: Partial<Own>;
  presets: readonly { name: Preset; shows: string; settings: Partial<Own> }[];
  /** The real API. `root` and `headers` name the token as a shell variable. */
  api: { root: string; headers: readonly string[]; textField: string };
}

/** The kind of chat that a platform's settings choose. */
export function chatChosenBy({ chats }: PlatformRow, own: PlatformSettings): ChatRow {
  function isChosen({ settings }: ChatRow): boolean {
    // No array is made, since the adaptive pace asks this for every delta.
    for (const key in settings) {
      if (Reflect.get(own, key) !== Reflect.get(settings, key)) return false;
    }
    return true;
  }
  return chats.find(isChosen) ?? chats[0];
}

export function dialectOf(row: PlatformRow, own: PlatformSettings): Dialect {
  return row.dialectFor?.(own) ?? row.dialect;
}

export function chatWithId({ chats }: PlatformRow, id: number | string): ChatRow {
  return chats.find(({ claims }) => claims?.(id)) ?? chats[0];
}
