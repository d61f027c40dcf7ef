import { basename } from 'node:path';
import { defineCommand, EXIT } from '../command.ts';
import { formatOf, RECORDING_OPTIONS } from '../options.ts';
import { readText } from '../read-text.ts';
import { readOpening, serveApp, SERVER_OPTIONS } from '../server/serve-app.ts';

export const command = defineCommand({
  options: { ...RECORDING_OPTIONS, ...SERVER_OPTIONS },
  async run({ file, options }) {
    const opening = await readOpening(options);
    if (file !== undefined) {
      const name = file === '-' ? 'standard input' : basename(file);
      opening.file = { name, readAs: formatOf(options) };
      opening.text = await readText(file);
    }
    await serveApp(opening, [], options);
    return EXIT.ok;
  },
});
