import { basename } from 'node:path';
import { InputError } from '../../core/input-error.ts';
import { maskSecrets } from '../../core/secrets/find.ts';
import { FORMATTER_OPTION, formatterService } from '../audit/formatter.ts';
import { defineCommand, EXIT } from '../command.ts';
import { formatOf, RECORDING_OPTIONS } from '../options.ts';
import { readText } from '../files.ts';
import { readOpening, serveApp, SERVER_OPTIONS } from '../server/serve-app.ts';

export const command = defineCommand({
  options: { ...RECORDING_OPTIONS, ...SERVER_OPTIONS, ...FORMATTER_OPTION },
  async run({ file, options }) {
    const opening = await readOpening(options);
    if (file !== undefined) {
      const name = file === '-' ? 'standard input' : basename(file);
      opening.file = { name, readAs: formatOf(options) };
      opening.text = await readText(file);
    }
    const { formatter } = options;
    if (formatter?.trim() === '') throw new InputError('--formatter must name a command.');
    if (formatter) opening.formatter = { command: maskSecrets(formatter) };
    await serveApp(opening, formatter ? [formatterService(formatter)] : [], options);
    return EXIT.ok;
  },
});
