import { InputError } from '../../core/input-error.ts';
import { lintPayload } from '../../platforms/debugger/lint.ts';
import type { LintStatus } from '../../platforms/debugger/report.ts';
import { defineCommand, EXIT, type ExitCode } from '../command.ts';
import { payloadKindOf } from '../options.ts';
import { describeLint } from '../output/lint-report.ts';
import { print, printJson } from '../output/print.ts';
import { readText } from '../files.ts';

const EXIT_CODES: Record<LintStatus, ExitCode> = {
  accepted: EXIT.ok,
  refused: EXIT.failed,
  unjudged: EXIT.badInput,
  unreadable: EXIT.badInput,
};

export const command = defineCommand({
  options: {
    as: {
      type: 'string',
      value: 'KIND',
      help: 'What FILE holds: html, markdownv2, markdown, rich, rich-html, discord, json or log (default: detected)',
    },
    json: { type: 'boolean', help: 'Print the report as JSON' },
  },
  async run({ file, options }) {
    const asked = payloadKindOf(options);
    // The line end that an editor adds to a file is no part of the payload.
    const text = (await readText(file)).replace(/\r?\n$/, '');
    const report = lintPayload(text, asked);
    if (report.status === 'unreadable' && !report.further) {
      const [finding] = report.findings;
      throw new InputError(finding?.why ?? '', finding?.line);
    }
    if (options.json) printJson(report);
    else print(describeLint(report, text, file === '-' ? 'stdin' : (file ?? '')));
    return EXIT_CODES[report.status];
  },
});
