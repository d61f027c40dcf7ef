import type { Platform } from '../core/platform.ts';
import type { MockRow } from '../sim/world/mock.ts';
import type { Payload } from './debugger/payload.ts';
import type { Debugger } from './debugger/row.ts';
import { DISCORD_DEBUGGER } from './discord/debugger/row.ts';
import { DISCORD_MOCK } from './discord/mock/mock.ts';
import { TELEGRAM_DEBUGGER } from './telegram/debugger/row.ts';
import { TELEGRAM_MOCK } from './telegram/mock/mock.ts';

const TABLE = {
  telegram: { ...TELEGRAM_MOCK, debugger: TELEGRAM_DEBUGGER },
  discord: { ...DISCORD_MOCK, debugger: DISCORD_DEBUGGER },
};

/** The name of any platform's dialect, such as `telegram-html`. */
export type DialectKind = (typeof TABLE)[keyof typeof TABLE]['debugger']['dialects'][number][0];
type AnyDebugger = Debugger<Payload, DialectKind>;

export const MOCKS: Record<Platform, MockRow & { debugger: AnyDebugger }> = TABLE;

export const DEBUGGERS = Object.values(MOCKS).map((row) => row.debugger);
export const DIALECTS = DEBUGGERS.flatMap(({ dialects }) => dialects);

/** By the field that holds a text. One that is in no field is taken for the default platform's. */
export function debuggerOf(field: string): AnyDebugger {
  return DEBUGGERS.find(({ textFields }) => textFields.includes(field)) ?? TELEGRAM_DEBUGGER;
}
