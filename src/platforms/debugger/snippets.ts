/** Writes, for one client, a function that streams a reply at a given pace. */
export interface SnippetWriter {
  client: string;
  language: 'js' | 'python';
  /** `seconds` is the gap between calls, and `size` the longest message. */
  write(seconds: number, size: number): string;
}

/** What differs between the Python clients. */
interface PythonClient {
  client: string;
  imports: string;
  /** The name of the object that messages are sent to. */
  chat: string;
  /** Sends or edits `parts[n]`, and notes it in `shown`. */
  put: string;
}

function python({ imports, chat, put }: PythonClient, seconds: number, size: number): string {
  return String.raw`import asyncio, re, time
${imports}
GAP = ${seconds}
PART = re.compile(r"\S.{0,${size - 1}}(?=\s|\Z)|\S{${size}}", re.S)
next_call_at = {}  # One throttle for each ${chat}.

async def stream_reply(${chat}, pieces):
    text, messages, shown = "", {}, {}
    async def read():
        nonlocal text
        async for piece in pieces:
            text += piece
    reading = asyncio.create_task(read())
    while True:
        parts = [part.strip() for part in PART.findall(text)]
        n = next((n for n, part in enumerate(parts) if shown.get(n) != part), None)
        if n is None and reading.done():
            return await reading
        if n is None or time.monotonic() < next_call_at.get(${chat}.id, 0):
            await asyncio.sleep(0.05)
            continue
        next_call_at[${chat}.id] = time.monotonic() + GAP
${put}`;
}

export function pythonSnippet(own: PythonClient): SnippetWriter {
  return { client: own.client, language: 'python', write: (...pace) => python(own, ...pace) };
}
