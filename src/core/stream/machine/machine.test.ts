import { expect, test } from 'vitest';
import { createComposer } from '../../../library/format-messages.ts';
import { resolveSettings } from '../../../library/settings/resolve.ts';
import { PLATFORM_ROWS } from '../../../platforms/index.ts';
import { ENGLISH } from '../../words.ts';
import { step } from './machine.ts';
import { initialState, UNUSED_BUDGET } from './state.ts';

function deepFreeze(value) {
  if (typeof value !== 'object' || value === null || Object.isFrozen(value)) return value;
  for (const inner of Object.values(Object.freeze(value))) deepFreeze(inner);
  return value;
}

test('the machine is pure: a frozen state and an event always give the same next state and effects', () => {
  const settings = resolveSettings().telegram;
  const context = {
    platform: PLATFORM_ROWS.telegram,
    settings,
    words: ENGLISH,
    buttonSets: [],
    composer: createComposer('telegram', settings),
  };
  const accepted = { type: 'outcome', outcome: { ok: true, messageId: 1 } };
  const flood = {
    type: 'outcome',
    outcome: { ok: false, failure: 'flood', status: 429, retryAfterMs: 500 },
  };
  const wake = { type: 'wake' };
  const events = [
    { type: 'start' },
    accepted,
    wake,
    accepted,
    { type: 'delta', delta: { phase: 'final', content: 'Hi' } },
    flood,
    wake,
    accepted,
    wake,
  ];
  let state = { reply: initialState('rollover'), chat: UNUSED_BUDGET };
  const calls = [];
  for (const [index, event] of events.entries()) {
    const { plan, due, inFlight, ...plain } = state.reply;
    deepFreeze([plain, state.chat]);
    [state.reply, plan, due, inFlight].forEach(Object.freeze);
    const next = step(state, event, index * 3000, context);
    expect(JSON.stringify(step(state, event, index * 3000, context))).toBe(JSON.stringify(next));
    calls.push(...next.effects.flatMap(({ call }) => call?.kind ?? []));
    state = next;
  }
  expect(calls).toEqual(['typing', 'typing', 'send', 'send']);
  expect(state.reply.phase).toBe('idle');
});
