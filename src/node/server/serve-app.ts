import { createHash, randomUUID } from 'node:crypto';
import open from 'open';
import { InputError } from '../../core/input-error.ts';
import { shorten } from '../../core/text.ts';
import { OPENING_FILE_PATH, OPENING_PATH, type Opening } from '../../sources/live/protocol.ts';
import type { OptionValues } from '../command.ts';
import { mockApiService } from '../mock-api/service.ts';
import { readSettingsOptions, type SETTINGS_OPTIONS } from '../options.ts';
import { print } from '../output/print.ts';
import { Routes, startServer, type Service } from './server.ts';

export const SERVER_OPTIONS = {
  port: {
    type: 'string',
    value: 'N',
    help: 'The port on 127.0.0.1, or 0 for any free one (default: 4380, if it is free)',
  },
  'no-open': { type: 'boolean', help: 'Do not open a browser' },
} as const;

/** What the command line names. */
type Named = Omit<Opening, 'id'> & { text?: string };

type ServerOptions = OptionValues<typeof SERVER_OPTIONS>;

function portOf({ port }: ServerOptions): number | undefined {
  if (port === undefined) return undefined;
  if (/^\d+$/.test(port) && Number(port) <= 65_535) return Number(port);
  throw new InputError(`--port must be a whole number from 0 to 65535, not ${shorten(port)}.`);
}

/** A platform that nobody named is left to the page, which remembers the user's own. */
export async function readOpening(options: OptionValues<typeof SETTINGS_OPTIONS>): Promise<Named> {
  const { platform, settings } = await readSettingsOptions(options);
  const isNamed = options.platform !== undefined || settings.preset !== undefined;
  return { platform: isNamed ? platform : undefined, settings };
}

/** Serves the mock platforms and the app, prints the address and opens a browser on it. */
export async function serveApp(
  { text = '', ...named }: Named,
  services: readonly Service[],
  options: ServerOptions,
): Promise<void> {
  const id = named.isLive
    ? randomUUID()
    : createHash('sha256').update(JSON.stringify(named)).update(text).digest('hex');
  const opening: Opening = { id, ...named };
  const openingRoutes = new Routes()
    .get(OPENING_PATH, (c) => c.json(opening))
    .get(OPENING_FILE_PATH, (c) => c.text(text));
  const mocks = mockApiService({ settings: opening.settings });
  const { url } = await startServer(
    [{ routes: [openingRoutes] }, mocks, ...services],
    portOf(options),
  );
  print(`streamscope is at ${url}/`);
  // Where there is no browser to open, the printed address is enough.
  if (!options['no-open']) (await open(url)).on('error', () => undefined);
}
