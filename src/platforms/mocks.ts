import type { Platform } from '../core/platform.ts';
import type { MockRow } from '../sim/world/mock.ts';
import type { Debugger } from './debugger/payload.ts';
import { DISCORD_DEBUGGER } from './discord/debugger/row.ts';
import { DISCORD_MOCK } from './discord/mock/mock.ts';
import { TELEGRAM_DEBUGGER } from './telegram/debugger/row.ts';
import { TELEGRAM_MOCK } from './telegram/mock/mock.ts';

export const MOCKS: Record<Platform, MockRow & { debugger: Debugger }> = {
  telegram: { ...TELEGRAM_MOCK, debugger: TELEGRAM_DEBUGGER },
  discord: { ...DISCORD_MOCK, debugger: DISCORD_DEBUGGER },
};

export const DEBUGGERS = Object.values(MOCKS).map((row) => row.debugger);

/** By the field that holds a text. One that is in no field is taken for the default platform's. */
export function debuggerOf(field: string): Debugger {
  return DEBUGGERS.find(({ textFields }) => textFields.includes(field)) ?? TELEGRAM_DEBUGGER;
}
