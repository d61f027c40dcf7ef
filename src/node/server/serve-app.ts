import { OPENING_PATH, type Opening } from '../../sources/live/protocol.ts';
import type { OptionValues } from '../command.ts';
import { mockApiService } from '../mock-api/service.ts';
import { print } from '../output/print.ts';
import { openBrowser, portOf, type SERVER_OPTIONS } from '../options/server.ts';
import { sendJson, startServer, type Service } from './server.ts';
import { readSettingsOptions, type SETTINGS_OPTIONS } from '../options/settings.ts';

/** A platform that nobody named is left to the page, which remembers the user's own. */
export async function readOpening(
  options: OptionValues<typeof SETTINGS_OPTIONS>,
): Promise<Opening> {
  const { platform, settings } = await readSettingsOptions(options);
  const isNamed = options.platform !== undefined || settings.preset !== undefined;
  return { platform: isNamed ? platform : undefined, settings };
}

/** Serves the mock platforms and the app, prints the address and opens a browser on it. */
export async function serveApp(
  opening: Opening,
  services: readonly Service[],
  options: OptionValues<typeof SERVER_OPTIONS>,
): Promise<void> {
  const openingService: Service = {
    routes: [
      {
        path: new RegExp(`^${OPENING_PATH}$`),
        handle: (_, response) => sendJson(response, 200, opening),
      },
    ],
  };
  const mocks = mockApiService({ settings: opening.settings });
  const { url } = await startServer([openingService, mocks, ...services], portOf(options));
  print(`streamscope is at ${url}/`);
  await openBrowser(url, options);
}
