import { basename } from 'node:path';
import { defineCommand, EXIT } from '../command.ts';
import { readText } from '../read-text.ts';
import { checkFormat, RECORDING_OPTIONS } from '../options/recording.ts';
import { readOpening, serveApp } from '../server/serve-app.ts';
import { SERVER_OPTIONS } from '../options/server.ts';

export const command = defineCommand({
  options: { ...RECORDING_OPTIONS, ...SERVER_OPTIONS },
  async run({ file, options }) {
    const opening = await readOpening(options);
    if (file !== undefined) {
      const name = file === '-' ? 'standard input' : basename(file);
      const readAs = options.as === undefined ? undefined : checkFormat(options.as);
      opening.file = { name, text: await readText(file), readAs };
    }
    await serveApp(opening, [], options);
    return EXIT.ok;
  },
});
