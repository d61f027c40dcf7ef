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

/** A mask is as long as its secret, so the run's cuts and times stay the same. */
export function maskSecrets(text: string): string {
  return SECRETS.reduce(
    (masked, secret) => masked.replace(secret, ({ length }) => 'x'.repeat(length)),
    text,
  );
}
