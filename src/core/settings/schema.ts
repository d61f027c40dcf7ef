import * as v from 'valibot';
import type { Platform, Platforms, PresetName } from '../platform.ts';
import { strategiesFor } from '../stream/strategies.ts';
import { choiceField, described, numberField, switchField } from './fields.ts';
import { faultSchema, LIMIT_MODELS, limitsSchema } from './world.ts';

export const SMALLEST_CHUNK = 200;
const LONGEST_FOOTER = 200;

interface PlatformFacts {
  messageCap: number;
  hasDrafts: boolean;
  pacesSends: boolean;
}

/** The settings that every platform has. */
// The return type is the source of the settings' types, so it cannot be written out.
// oxlint-disable-next-line typescript/explicit-function-return-type
export function platformFields({ messageCap, hasDrafts, pacesSends }: PlatformFacts) {
  const size = { min: SMALLEST_CHUNK, max: messageCap, step: 1, unit: 'characters' };
  const ms = { step: 1, unit: 'ms' };
  return {
    strategy: choiceField(strategiesFor({ hasDrafts }), 'How the reply is shown while it streams.'),
    edit_rate_limit: numberField({
      min: 0.05,
      max: 30,
      step: 0.01,
      unit: 'a second',
      scale: 'log',
      description: `The maximum number of edits per second at the fixed pace.${pacesSends ? ' Sends count as edits.' : ''}`,
    }),
    pace: choiceField(
      ['fixed', 'adaptive'],
      "Fixed keeps calls 1 / edit_rate_limit seconds apart. Adaptive starts fast, and slows down as the chat's flood limits fill up. If you set edit_rate_limit, the default is fixed.",
    ),
    calls_per_second: numberField({
      min: 0,
      max: 10_000,
      step: 1,
      unit: 'a second',
      scale: 'log',
      description:
        'The most calls a second for the whole bot, over all its chats. Finished replies go first. 0 means no limit.',
    }),
    chunk_size: numberField({ ...size, description: 'The most characters in one message.' }),
    last_chunk_size: numberField({
      ...size,
      description:
        'The most characters in the last message if there is a footer, so that the footer fits.',
    }),
    tail_window: numberField({
      ...size,
      description: 'How much of the newest text the tail strategy and live thinking show.',
    }),
    max_chunks: numberField({
      min: 0,
      max: 10_000,
      step: 1,
      unit: 'messages',
      scale: 'log',
      description:
        'Past this many messages, tool output is left out, and then the end of the text, with a note. 0 means no limit.',
    }),
    send_delay_ms: numberField({
      ...ms,
      min: 0,
      max: 60_000,
      scale: 'log',
      description: 'The least time between follow-up messages.',
    }),
    footer: described(
      v.pipe(
        v.string('must be text'),
        v.maxLength(LONGEST_FOOTER, `must be at most ${LONGEST_FOOTER} characters`),
      ),
      {
        control: 'text',
        description:
          "A line under the last message. {steps} counts tool calls, {seconds} is the reply's duration, and other fields come from the stream's meta.",
      },
    ),
    show_thinking: switchField(
      "Show the model's reasoning in a quote. Keys and passwords in it are masked.",
    ),
    thinking_min_ms: numberField({
      ...ms,
      min: 0,
      max: 60_000,
      scale: 'log',
      description: 'Thinking is shown only if it lasts at least this long.',
    }),
    tool_output: choiceField(
      ['full', 'summary', 'off'],
      'With full, the chat shows tool calls and their results. With summary it shows one line for each call, and with off nothing. Keys and passwords are masked.',
    ),
    tool_output_scope: choiceField(
      ['marked', 'all'],
      'With marked, tool_output applies only to the tool activity that a stream or recording marks. With all, it also applies to ⎿ and ● lines in plain text. If you set tool_output, the default is all.',
    ),
    on_unknown_send: choiceField(
      ['resend', 'skip'],
      'What to do when a send gets no response. With resend the message may be doubled, and with skip it may be missing.',
    ),
    call_timeout_ms: numberField({
      ...ms,
      min: 100,
      max: 120_000,
      scale: 'log',
      description: 'How long to wait for a response.',
    }),
    final_deadline_ms: numberField({
      ...ms,
      min: 0,
      max: 3_600_000,
      scale: 'log',
      description: 'How long to keep retrying the finished reply. Flood waits do not count.',
    }),
    idle_timeout_ms: numberField({
      ...ms,
      min: 0,
      max: 86_400_000,
      scale: 'log',
      description:
        'The reply ends if its source is silent for this long. Waiting for a person does not count, and 0 means no limit. The simulator ignores the default, because a recording does not mark such waits.',
    }),
  };
}

/** The defaults that no platform has a reason to change. */
export const COMMON_DEFAULTS = {
  strategy: 'rollover',
  send_delay_ms: 100,
  footer: '',
  show_thinking: false,
  thinking_min_ms: 2000,
  tool_output: 'summary',
  tool_output_scope: 'marked',
  max_chunks: 0,
  on_unknown_send: 'resend',
  call_timeout_ms: 15_000,
  final_deadline_ms: 120_000,
  // Claude Code lets a command run for 10 minutes.
  idle_timeout_ms: 720_000,
} as const;

/** Thinking, and tool calls with their results. */
export const EVERYTHING_SHOWN = { show_thinking: true, tool_output: 'full' } as const;

export const SIMULATION_FIELDS = {
  bot: choiceField(
    ['streamscope', 'naive'],
    'Which bot sends the reply. The naive one has no safeguards, and shows what each is for.',
  ),
  limits: described(limitsSchema, {
    control: 'choice',
    options: LIMIT_MODELS,
    description:
      "The mock's flood limits: a named model, or a list of {calls, seconds, on?} windows.",
  }),
  concurrent_replies: numberField({
    min: 1,
    max: 20,
    step: 1,
    unit: 'replies',
    description: 'How many copies of the reply overlap in one chat, as in a busy group.',
  }),
  latency_ms: numberField({
    min: 0,
    max: 10_000,
    step: 1,
    unit: 'ms',
    scale: 'log',
    description: 'The time from a request to its response.',
  }),
  jitter_ms: numberField({
    min: 0,
    max: 10_000,
    step: 1,
    unit: 'ms',
    scale: 'log',
    description: 'How much that time varies, either way.',
  }),
  seed: numberField({
    min: 0,
    max: 1_000_000_000,
    step: 1,
    unit: '',
    scale: 'log',
    description: 'The same seed gives the same jitter and faults.',
  }),
  chars_per_second: numberField({
    min: 5,
    max: 100_000,
    step: 1,
    unit: 'a second',
    scale: 'log',
    description: 'How fast the text arrives, if the input has no timing.',
  }),
  faults: described(v.array(faultSchema, 'must be a list'), {
    control: 'list',
    description: 'Failures to inject: a list of {on, nth or rate, do, seconds?}.',
  }),
};

export function simulationDefaults(): SimulationSettings {
  return {
    bot: 'streamscope',
    limits: 'measured',
    concurrent_replies: 1,
    latency_ms: 120,
    jitter_ms: 40,
    seed: 1,
    chars_per_second: 300,
    faults: [],
  };
}

type ValuesOf<Fields extends v.ObjectEntries> = {
  [Key in keyof Fields]: v.InferOutput<Fields[Key]>;
};

/** What every platform has. */
export type PlatformSettings = ValuesOf<ReturnType<typeof platformFields>>;
export type SimulationSettings = ValuesOf<typeof SIMULATION_FIELDS>;

/** Every setting, with its value: a section for each platform, and one for the simulation. */
export type Settings = { [P in Platform]: ReturnType<Platforms[P]['defaults']> } & {
  simulation: SimulationSettings;
};
/** A setting that some platform has. */
export type PlatformSettingName = { [P in Platform]: keyof Settings[P] }[Platform];
export type Section = keyof Settings;

/** Settings as a user gives them, in the YAML's shape: only what differs from the defaults. */
export type SettingsInput = { preset?: PresetName } & { [S in Section]?: Partial<Settings[S]> };
