import { once } from 'node:events';
import { linesOf, readArguments, VERSION } from '../check/claude/print-mode.ts';
import { ownLinesOf, partsOf, REPLAY_URL_VARIABLE } from '../check/claude/replay.ts';
import { scriptOf, withThinking } from '../check/claude/script.ts';
import { Session, type TurnNews } from '../check/claude/session.ts';
import { atTheirTimes, firstReplyOf, SPEED_OPTION, speedOf } from '../check/pace.ts';
import { defineCommand, EXIT } from '../command.ts';
import { readRecordingOptions, RECORDING_OPTIONS } from '../options.ts';
import { inert, print, printJson } from '../output/print.ts';

/** What a bridge that reads Claude Code's screen expects to find in its terminal. */
const SCREEN_FORMATS = ['asciicast', 'ansi-log', 'copied-screen'];

function write(text: string): void {
  process.stdout.write(process.stdout.isTTY ? inert(text) : text);
}

export const command = defineCommand({
  options: {
    ...RECORDING_OPTIONS,
    ...SPEED_OPTION,
    'ask-permission': {
      type: 'boolean',
      help: "Ask the Agent SDK for permission before each of FILE's tool calls",
    },
  },
  async run(invocation) {
    const { options, program } = invocation;
    const speed = speedOf(options);
    const args = readArguments(program);
    // Bridges look for `claude` and its login when they start, and that is no prompt.
    if (args.wantsVersion) print(`${VERSION} (Claude Code)`);
    if (args.subcommand === 'auth') printJson({ loggedIn: true, authMethod: 'api_key' });
    if (args.wantsVersion || args.subcommand) return EXIT.ok;

    const { text, recording } = await readRecordingOptions(invocation);
    const { stdin, stdout } = process;
    // A bridge may write its prompt there, and would wait for it to be read.
    const drains = invocation.file !== '-' && !stdin.isTTY && !args.readsLines;
    if (drains) stdin.resume();

    const checkUrl = process.env[REPLAY_URL_VARIABLE];
    const wantsScreen = stdout.isTTY && SCREEN_FORMATS.includes(recording.origin.format);
    const isAsRecorded = !args.isPrint && (program.length === 0 || wantsScreen);
    async function tell(news: TurnNews): Promise<void> {
      const body = JSON.stringify({ news, speed, args: isAsRecorded ? undefined : args });
      // Once the check is over, there is nobody to tell.
      if (checkUrl) await fetch(checkUrl, { method: 'POST', body }).catch(() => undefined);
    }

    let hasSucceeded = true;
    if (isAsRecorded) {
      const readerGone = new AbortController();
      void once(stdout, 'error').then(() => readerGone.abort());
      await tell(0);
      const parts = partsOf(text, recording, speed);
      for await (const { part } of atTheirTimes(parts, readerGone.signal)) write(part);
    } else {
      const script = withThinking(scriptOf(firstReplyOf(recording, speed), text), args.thinking);
      const session = new Session({
        args,
        turn: () => ownLinesOf(text, recording, { speed, args }) ?? [...linesOf(script, args)],
        asksPermission: options['ask-permission'] === true,
        write,
        tell,
      });
      void once(stdout, 'error').then(() => session.interrupt());
      // A bridge stops a turn by ending its process.
      for (const name of ['SIGINT', 'SIGTERM']) {
        process.once(name, () => void tell('stopped').then(() => process.kill(process.pid, name)));
      }
      hasSucceeded = await (args.readsLines ? session.converse(stdin) : session.playTurn());
    }
    if (drains) stdin.destroy();
    return hasSucceeded ? EXIT.ok : EXIT.failed;
  },
});
