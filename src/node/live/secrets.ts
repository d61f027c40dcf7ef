export const API_KEY_VARIABLE = 'ANTHROPIC_API_KEY';
export const GATEWAY_TOKEN_VARIABLE = 'OPENCLAW_GATEWAY_TOKEN';

/** A shorter value is a placeholder, and masking it would mask ordinary words. */
const SHORTEST_SECRET = 8;

/** An API may echo a key in its refusal, and a program may print one. The length is kept. */
export function withoutSecrets(text: string): string {
  return [API_KEY_VARIABLE, GATEWAY_TOKEN_VARIABLE]
    .map((name) => process.env[name]?.trim() ?? '')
    .filter((secret) => secret.length >= SHORTEST_SECRET)
    .reduce((masked, secret) => masked.replaceAll(secret, '•'.repeat(secret.length)), text);
}
