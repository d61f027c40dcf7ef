import { randomUUID } from 'node:crypto';
import { fstatSync } from 'node:fs';
import { basename } from 'node:path';
import { InputError, messageOf } from '../../core/input-error.ts';
import { systemClock } from '../../library/system-clock.ts';
import type { Pace } from '../../sources/recorder.ts';
import type { Invocation } from '../command.ts';
import { warn } from '../output/print.ts';
import { Conversation } from './conversation.ts';
import { openFollowed } from './follow.ts';
import { checkGatewayUrl, gatewayAnswerer } from './gateway/answerer.ts';
import { LiveRun } from './live-run.ts';
import { feedFromPipe } from './pipe.ts';
import { API_KEY_VARIABLE, GATEWAY_TOKEN_VARIABLE, withoutSecrets } from './secrets.ts';

const USUAL_MODEL = 'claude-opus-5-6';

export const SOURCE_OPTIONS = {
  follow: {
    type: 'string',
    value: 'FILE',
    help: 'Read a file, such as a Claude Code transcript, as it grows',
  },
  gateway: {
    type: 'string',
    value: 'URL',
    help: `Send the app's prompts to an OpenClaw gateway, whose token is read from ${GATEWAY_TOKEN_VARIABLE}`,
  },
  session: { type: 'string', value: 'KEY', help: "The gateway's session (default: a new one)" },
  model: {
    type: 'string',
    value: 'ID',
    help: `The model that answers the app's prompts, if ${API_KEY_VARIABLE} is set (default: ${USUAL_MODEL})`,
  },
} as const;

export interface LiveSource {
  run: LiveRun;
  /** Where prompts can be typed in the app. */
  conversation?: Conversation;
  /** Starts once the app is served, and settles when the source has ended. */
  feed?: () => Promise<void>;
  /** For a source that is never started. */
  close?: () => void;
}

async function terminalSource(program: string[], pace: Pace): Promise<LiveSource> {
  // On demand, since it brings a terminal emulator with it.
  const { openTerminal } = await import('./terminal.ts');
  const run = new LiveRun(basename(program[0] ?? ''));
  return { run, feed: await openTerminal(run, program, pace) };
}

async function followedSource(path: string, pace: Pace): Promise<LiveSource> {
  const run = new LiveRun(basename(path));
  return { run, feed: await openFollowed(run, path, pace) };
}

async function gatewaySource(
  address: string,
  session: string | undefined,
  pace: Pace,
): Promise<LiveSource> {
  const url = checkGatewayUrl(address);
  const run = new LiveRun(url.host);
  const answerer = await gatewayAnswerer({
    url,
    token: process.env[GATEWAY_TOKEN_VARIABLE]?.trim(),
    sessionKey: session ?? `agent:main:streamscope-${randomUUID()}`,
    clock: systemClock,
    onLost: ({ message }) => run.report({ problem: message }),
  }).catch((error: unknown) => {
    throw new InputError(withoutSecrets(messageOf(error)));
  });
  const conversation = new Conversation(run, answerer, pace, systemClock);
  return { run, conversation, close: () => answerer.close() };
}

/** A pipe, or prompts to the Messages API. Where there are both, the first to speak is the source. */
async function pipeOrPrompts(model: string, pace: Pace): Promise<LiveSource> {
  const apiKey = process.env[API_KEY_VARIABLE]?.trim();
  // A terminal and /dev/null are devices.
  const hasPipe = !fstatSync(process.stdin.fd).isCharacterDevice();
  const run = new LiveRun(hasPipe ? 'standard input' : model);
  const feed = hasPipe ? () => feedFromPipe(run, process.stdin, pace) : undefined;
  if (apiKey) {
    const { anthropicAnswerer } = await import('./anthropic.ts');
    const answerer = anthropicAnswerer(apiKey, model);
    return { run, feed, conversation: new Conversation(run, answerer, pace, systemClock) };
  }
  if (hasPipe) return { run, feed };
  throw new InputError(
    `There is no source. Pipe Claude's output in, name a command after --, give --follow FILE or --gateway URL, or set ${API_KEY_VARIABLE} to type prompts in the app.`,
  );
}

/** Rejects with an `InputError` if the source that the command line names cannot be used. */
export function openSource(
  { options, program }: Invocation<typeof SOURCE_OPTIONS>,
  pace: Pace,
): Promise<LiveSource> {
  const { follow, gateway, session, model } = options;
  if ([program[0], follow, gateway, model].filter((choice) => choice !== undefined).length > 1) {
    throw new InputError('Choose one of a command, --follow, --gateway and --model.');
  }
  if (session !== undefined && gateway === undefined) warn('--session is only for --gateway.');
  if (program.length > 0) return terminalSource(program, pace);
  if (follow !== undefined) return followedSource(follow, pace);
  if (gateway !== undefined) return gatewaySource(gateway, session, pace);
  return pipeOrPrompts(model ?? USUAL_MODEL, pace);
}
