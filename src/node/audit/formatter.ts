import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { messageOf } from '../../core/input-error.ts';
import { stringOf } from '../../core/json.ts';
import { formatDuration } from '../../core/units.ts';
import { payloadsIn } from '../../library/their-payloads.ts';
import { FORMATTER_PATH, type FormatterAnswer } from '../../sources/live/protocol.ts';
import { causeOf } from '../files.ts';
import { describeEnding, HAS_GROUPS, lastLinesOf, signalGroup } from '../processes.ts';
import { hangUpSignal, readRequest } from '../server/read-request.ts';
import { Routes, type Service } from '../server/server.ts';

const FORMATTER_LIMITS = { ms: 10_000, megabytes: 1, atOnce: 4 };
const KEPT_ERRORS = 4000;

export const FORMATTER_OPTION = {
  formatter: {
    type: 'string',
    value: "'COMMAND'",
    help: 'Your formatter, which reads Markdown on standard input and prints a payload or a JSON array of them',
  },
} as const;

function answerOf(output: string, markdown: string): FormatterAnswer {
  try {
    return { payloads: payloadsIn(output, markdown) };
  } catch (error) {
    return { error: messageOf(error) };
  }
}

/** The user's own command line goes to the shell. The Markdown goes only to standard input. */
export async function runFormatter(
  command: string,
  markdown: string,
  signal: AbortSignal,
  limitMs = FORMATTER_LIMITS.ms,
): Promise<FormatterAnswer> {
  if (signal.aborted) return { error: 'The formatter was interrupted.' };
  const env = { PYTHONIOENCODING: 'utf-8', ...process.env };
  const child = spawn(command, { shell: true, detached: HAS_GROUPS, env });
  const pieces: Buffer[] = [];
  let bytes = 0;
  let errors = '';
  let trouble: string | undefined;

  function end(why: string): void {
    trouble ??= why;
    signalGroup(child.pid, 'SIGKILL');
    // A process that left the group may still hold the pipes.
    for (const stream of child.stdio) stream?.destroy();
  }
  const interrupt = (): void => end('was interrupted');
  const timer = setTimeout(end, limitMs, `took more than ${formatDuration(limitMs)}`);
  signal.addEventListener('abort', interrupt);
  child.stdout.on('data', (piece: Buffer) => {
    pieces.push(piece);
    bytes += piece.length;
    const { megabytes } = FORMATTER_LIMITS;
    if (bytes > megabytes * 1024 * 1024) end(`printed more than ${megabytes} MB`);
  });
  child.stderr.setEncoding('utf8').on('data', (text: string) => {
    errors = (errors + text).slice(-KEPT_ERRORS);
  });
  // A command may exit without reading its input.
  child.stdin.on('error', () => undefined).end(markdown);
  child.once('exit', () => signalGroup(child.pid, 'SIGKILL'));

  try {
    const [status, endedBy] = await once(child, 'close');
    if (status !== 0) trouble ??= describeEnding(status, endedBy);
  } catch (error) {
    trouble = `could not be started: ${causeOf(error)}`;
  }
  clearTimeout(timer);
  signal.removeEventListener('abort', interrupt);
  if (trouble === undefined) return answerOf(Buffer.concat(pieces).toString(), markdown);
  const said = lastLinesOf(errors);
  return { error: `The formatter ${trouble}.${said ? ` It printed:\n${said}` : ''}` };
}

/** Runs the command that the command line named, on Markdown from the server's own page. */
export function formatterService(command: string): Service {
  let running = 0;
  const routes = new Routes().post(FORMATTER_PATH, async (c) => {
    const refuse = (error: string, status: 400 | 403 | 429): Response => c.json({ error }, status);
    // The server has refused every other origin, and a browser always names one in a POST.
    if (!c.req.header('origin')) return refuse('Only the app may run the formatter.', 403);
    const signal = hangUpSignal(c.env.outgoing);
    const request = await readRequest(c.env.incoming, FORMATTER_LIMITS.megabytes).catch(causeOf);
    if (typeof request === 'string') return refuse(`The formatter was not run: ${request}.`, 400);
    if (running >= FORMATTER_LIMITS.atOnce) return refuse('The formatter is still busy.', 429);
    running++;
    const answer = await runFormatter(command, stringOf(request.body.markdown), signal);
    running--;
    return c.json(answer);
  });
  return { routes: [routes] };
}
