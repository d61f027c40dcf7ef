import { defineCommand, EXIT } from '../command.ts';
import { print } from '../output.ts';
import { openBrowser, portOf, SERVER_OPTIONS } from '../server-options.ts';
import { startServer } from '../server/server.ts';

export const command = defineCommand({
  options: SERVER_OPTIONS,
  async run({ options }) {
    const { url } = await startServer([], portOf(options));
    print(`streamscope is at ${url}/`);
    await openBrowser(url, options);
    return EXIT.ok;
  },
});
