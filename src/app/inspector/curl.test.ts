import { execFileSync } from 'node:child_process';
import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { toCurl } from './curl.ts';

/** The arguments that a real shell hands to `curl`, which here is a function that prints them. */
function argumentsOf(command) {
  const script = `curl() { printf '%s\\0' "$@"; }\n${command}`;
  const env = { PATH: process.env.PATH, TELEGRAM_BOT_TOKEN: '1:abc', DISCORD_BOT_TOKEN: 'xyz' };
  return execFileSync('sh', ['-c', script], { env, encoding: 'utf8' }).split('\0').slice(0, -1);
}

function telegramSend(payload, path = '/sendMessage') {
  return { kind: 'send', payload, request: { method: 'POST', path, body: { chat_id: 1 } } };
}

describe.skipIf(process.platform === 'win32')('a call as cURL', () => {
  it("puts the text back into a Telegram request and takes the token from the shell's variable", () => {
    expect(argumentsOf(toCurl('telegram', telegramSend('<b>Hi</b>')))).toEqual([
      '-X',
      'POST',
      'https://api.telegram.org/bot1:abc/sendMessage',
      '-H',
      'Content-Type: application/json',
      '--data-raw',
      '{"chat_id":1,"text":"<b>Hi</b>"}',
    ]);
  });

  it('authorises a Discord call, and sends no body where there was none', () => {
    const request = { method: 'DELETE', path: '/channels/1/messages/2', body: {} };
    expect(argumentsOf(toCurl('discord', { kind: 'delete', payload: '', request }))).toEqual([
      '-X',
      'DELETE',
      'https://discord.com/api/v10/channels/1/messages/2',
      '-H',
      'Authorization: Bot xyz',
    ]);
  });

  it('keeps any text and any path from the shell', () => {
    const piece = fc.oneof(
      fc.constantFrom("'", '"', '\\', '$(echo x)', '`echo x`', '$PATH', '!', '\n', ';', ' ', '*'),
      fc.string({ unit: 'grapheme', maxLength: 3 }),
    );
    const text = fc.array(piece).map((pieces) => pieces.join(''));
    fc.assert(
      fc.property(text, text, (payload, path) => {
        const words = argumentsOf(toCurl('telegram', telegramSend(payload, `/${path}`)));
        expect(words[2]).toBe(`https://api.telegram.org/bot1:abc/${path}`);
        expect(JSON.parse(words.at(-1)).text).toBe(payload);
      }),
      { seed: 1, numRuns: 60 },
    );
  });

  it('leaves no control character for a terminal to act on', () => {
    const payload = '\u001b[2J\u009b2J\u007f\r';
    const command = toCurl('telegram', telegramSend(payload));
    expect(command.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
    expect(JSON.parse(argumentsOf(command).at(-1)).text).toBe(payload);
  });
});
