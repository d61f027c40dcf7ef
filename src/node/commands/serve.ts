import { basename } from 'node:path';
import { defineCommand, EXIT } from '../command.ts';
import { readText } from '../read-text.ts';
import { formatOf, RECORDING_OPTIONS } from '../options/recording.ts';
import { readOpening, serveApp } from '../server/serve-app.ts';
import { SERVER_OPTIONS } from '../options/server.ts';

export const command = defineCommand({
  options: { ...RECORDING_OPTIONS, ...SERVER_OPTIONS },
  async run({ file, options }) {
    const opening = await readOpening(options);
    if (file !== undefined) {
      const name = file === '-' ? 'standard input' : basename(file);
      opening.file = { name, readAs: formatOf(options), text: await readText(file) };
    }
    await serveApp(opening, [], options);
    return EXIT.ok;
  },
});
