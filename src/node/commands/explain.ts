import { explainLog } from '../../library/explain/explain-log.ts';
import { CHAT_KINDS } from '../../library/sweep/chats.ts';
import { withMaxFreeze } from '../../sim/trace/freezes.ts';
import { defineCommand, EXIT } from '../command.ts';
import { describeLog } from '../output/log-report.ts';
import { print, printJson } from '../output/print.ts';
import { maxFreezeOf, REPORT_OPTIONS } from '../output/run-report.ts';
import { readText } from '../read-text.ts';

export const command = defineCommand({
  options: {
    chat: {
      type: 'string',
      value: 'ID',
      help: `The chat to explain, as --chat=-100123; else the worst. Or its kind: ${CHAT_KINDS.join(', ')}`,
    },
    ...REPORT_OPTIONS,
  },
  async run({ file, options }) {
    const maxFreeze = maxFreezeOf(options);
    const explained = explainLog(await readText(file), { chat: options.chat?.toLowerCase() });
    const trace = withMaxFreeze(explained, maxFreeze);
    if (options.json) printJson(trace);
    else print(describeLog(trace, explained.explanation));
    return trace === explained ? EXIT.ok : EXIT.failed;
  },
});
