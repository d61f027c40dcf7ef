import open from 'open';
import { InputError } from '../../core/input-error.ts';
import { shorten } from '../../core/shorten.ts';
import type { OptionValues } from '../command.ts';

export const SERVER_OPTIONS = {
  port: { type: 'string', value: 'N', help: 'The port on 127.0.0.1; 0 takes any that is free' },
  'no-open': { type: 'boolean', help: 'Do not open a browser' },
} as const;

type ServerOptions = OptionValues<typeof SERVER_OPTIONS>;

export function portOf({ port }: ServerOptions): number | undefined {
  if (port === undefined) return undefined;
  if (/^\d+$/.test(port) && Number(port) <= 65_535) return Number(port);
  throw new InputError(`--port must be a whole number from 0 to 65535, not ${shorten(port)}.`);
}

/** Where there is no browser to open, the printed address is enough. */
export async function openBrowser(url: string, options: ServerOptions): Promise<void> {
  if (options['no-open']) return;
  const browser = await open(url);
  browser.on('error', () => undefined);
}
