import type { Platform } from '../../core/platform.ts';
import { EVERYTHING_SHOWN, type SettingsInput } from '../../core/settings/schema.ts';
import { PRESETS, PRESET_NAMES } from '../../library/settings/sections.ts';
import { byPlatform } from '../../platforms/index.ts';
import type { View } from '../state/open-work.ts';

/** Every sample's words are scripted: a model wrote them, and a stand-in API played them. */
export interface Sample {
  id: string;
  /** In public/samples/. */
  file: string;
  title: string;
  shows: string;
  settings?: SettingsInput;
  platform?: Platform;
  view?: View['input'];
}

/** The code review thinks for just under the default 2 s, which would hide its reasoning. */
const BRIEF_THINKING = { thinking_min_ms: 500 };

/** The defaults hide thinking and tool results, so a sample that has them asks for them. */
export const ALL_SHOWN: SettingsInput = byPlatform(() => EVERYTHING_SHOWN);

export const OPENING_SAMPLE: Sample = {
  id: 'review',
  file: 'review.stream.jsonl',
  title: 'A code review, with a 429',
  shows: 'Claude Code thinks, runs two tools and fills two messages. One edit gets a 429.',
  settings: {
    ...byPlatform(() => ({ ...EVERYTHING_SHOWN, ...BRIEF_THINKING })),
    simulation: { faults: [{ on: 'edit', nth: 9, do: 'flood', seconds: 4 }] },
  },
};

export const REPLY_SAMPLES: readonly Sample[] = [
  OPENING_SAMPLE,
  {
    id: 'short',
    file: 'short.stream.jsonl',
    title: 'A short answer',
    shows: 'The smallest case: a placeholder, a few edits, done.',
  },
  {
    id: 'unicode',
    file: 'unicode.stream.jsonl',
    title: 'Chinese, emoji and long links',
    shows: 'Text that is easy to count wrongly, or to cut in the wrong place.',
    settings: ALL_SHOWN,
  },
  {
    id: 'markdown',
    file: 'review.md',
    title: 'Plain Markdown, to edit',
    shows: 'Headings, lists, code and a table. Type in it and the chat follows.',
  },
  {
    id: 'long',
    file: 'long-answer.md',
    title: 'A long answer in a group',
    shows: 'Raise edit_rate_limit to 3 and 429s appear. Lower it and they go.',
    settings: { telegram: { chat: 'group' } },
    platform: 'telegram',
  },
  {
    id: 'conversation',
    file: 'conversation.transcript.jsonl',
    title: 'A conversation',
    shows: 'Several prompts in one transcript, played in turn.',
    settings: ALL_SHOWN,
  },
];

export const FORMAT_SAMPLES: readonly Sample[] = [
  {
    id: 'transcript',
    file: 'review.transcript.jsonl',
    title: 'Claude Code transcript',
    shows: 'The file that Claude Code keeps for each session.',
    settings: ALL_SHOWN,
  },
  {
    id: 'api',
    file: 'thinking.sse',
    title: 'Messages API stream',
    shows: 'Server-sent events, with thinking, as curl saves them.',
    settings: ALL_SHOWN,
  },
  {
    id: 'gateway',
    file: 'review.gateway.jsonl',
    title: 'OpenClaw gateway frames',
    shows: 'The code review, as WebSocket frames.',
    settings: ALL_SHOWN,
  },
  {
    id: 'deltas',
    file: 'build.deltas.jsonl',
    title: 'StreamDelta lines',
    shows: 'Snapshots of the text so far, as a bot would log them.',
  },
  {
    id: 'terminal',
    file: 'review.fullscreen-80x24.cast',
    title: 'Terminal recording',
    shows: "The reply is recovered from Claude Code's screen as it scrolls.",
    settings: ALL_SHOWN,
    view: 'terminal',
  },
  {
    id: 'approval',
    file: 'approval.fullscreen-80x24.cast',
    title: 'Terminal, waiting for approval',
    shows: 'The run stops at a permission menu, and the chat says so.',
    settings: ALL_SHOWN,
    view: 'terminal',
  },
];

export const PRESET_SAMPLES: readonly Sample[] = PRESET_NAMES.map((preset) => ({
  id: preset,
  file: OPENING_SAMPLE.file,
  title: preset,
  shows: PRESETS[preset].shows,
  settings: { preset, telegram: preset === 'reasoning-stream' ? BRIEF_THINKING : {} },
  platform: PRESETS[preset].platform,
}));

export const SAMPLES = [...REPLY_SAMPLES, ...PRESET_SAMPLES, ...FORMAT_SAMPLES];
