import type { Range } from '../../core/range.ts';
import { rangesOf } from '../../sim/markup/scan.ts';

/** Each matches the secret alone. */
const SECRETS = [
  // An Anthropic key.
  /(?<=sk-ant-)[\w-]{20,}/g,
  // A Telegram bot's token, after the bot's id.
  /(?<=\d{6}:)AA[\w-]{33}(?![\w-])/g,
  // A Discord bot's token, after the bot's id.
  /(?<=\b[MNO][\w-]{23,27}\.[\w-]{6}\.)[\w-]{27,}/g,
  // A gateway's handshake.
  /(?<="auth": ?\{[^{}]{0,500}"(?:token|deviceToken|password)": ?")(?:[^"\\\n]|\\.)+/g,
];

/** What a terminal wrote or was typed, and a tool's input: no reply need show all of either. */
const RAW_PIECES = [/"o", ?/, /"i", ?/, /"partial_json": ?/].map(
  ({ source }) => new RegExp(String.raw`${source}"([^"\\]*(?:\\.[^"\\]*)*)"`, 'g'),
);
const ESCAPED_CONTROL = /\\u001b\[[\d;?]*[a-z]/gi;

export function secretsIn(text: string): Range[] {
  return SECRETS.flatMap((secret) => rangesOf(secret, text));
}

/** A mask is as long as its secret, so the run's cuts and times stay the same. */
export function mask(text: string, { start, end }: Range): string {
  return text.slice(0, start) + 'x'.repeat(end - start) + text.slice(end);
}

export function maskSecrets(text: string): string {
  return SECRETS.reduce(
    (masked, secret) => masked.replace(secret, ({ length }) => 'x'.repeat(length)),
    text,
  );
}

/** Whether a file's JSON strings spell a secret between them. */
export function spellsSecret(file: string): boolean {
  return RAW_PIECES.some((pieces) => {
    const joined = Array.from(file.matchAll(pieces), ([, piece]) => piece).join('');
    const text = joined.replace(ESCAPED_CONTROL, '');
    return maskSecrets(text) !== text;
  });
}
