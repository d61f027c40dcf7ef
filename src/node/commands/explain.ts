import { explainLog } from '../../library/explain/explain-log.ts';
import { CHAT_KINDS } from '../../library/sweep/chats.ts';
import { withMaxFreeze } from '../../sim/trace/freezes.ts';
import { defineCommand, EXIT } from '../command.ts';
import { readText } from '../files.ts';
import { maxFreezeOf, REPORT_OPTIONS } from '../options.ts';
import { describeLog } from '../output/log-report.ts';
import { print, printJson, warn } from '../output/print.ts';

export const command = defineCommand({
  options: {
    chat: {
      type: 'string',
      value: 'ID',
      help: `The chat to explain, by its id, as in --chat=-100123, or by its kind: ${CHAT_KINDS.join(', ')} (default: the chat with the longest wait)`,
    },
    ...REPORT_OPTIONS,
  },
  async run({ file, options }) {
    const maxFreeze = maxFreezeOf(options);
    const explained = explainLog(await readText(file), { chat: options.chat });
    const trace = withMaxFreeze(explained, maxFreeze);
    if (options.json) printJson(trace);
    else print(describeLog(trace, explained.explanation));
    if (maxFreeze === undefined) return EXIT.ok;

    // A log without times has no freezes, but a long retry_after froze the chat all the same.
    const isOver = trace.calls.some(({ retryAfter = 0 }) => retryAfter > maxFreeze);
    if (trace !== explained || isOver) return EXIT.failed;
    if ((explained.explanation.longestGapMs ?? Infinity) <= maxFreeze * 1000) return EXIT.ok;
    warn(`This log cannot tell whether text waited for longer than ${maxFreeze} s.`);
    return EXIT.unjudged;
  },
});
