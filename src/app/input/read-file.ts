import { InputError } from '../../core/input-error.ts';
import { FILE_LIMIT, LIMITS } from '../../core/limits.ts';
import { TextStreamDecoder } from '../../sources/decode-text.ts';

const PIECE_BYTES = 4 * 1024 * 1024;

/** Rejects with the cause where the file is too large, or is not text. */
export async function readFile(file: Blob): Promise<string> {
  if (file.size > LIMITS.fileBytes) {
    throw new InputError(`it is over the limit of ${FILE_LIMIT} for a file.`);
  }
  const decoder = new TextStreamDecoder();
  let text = '';
  // In pieces, so that the page can draw while a large file is decoded.
  for (let start = 0; start < file.size; start += PIECE_BYTES) {
    text += decoder.write(
      new Uint8Array(await file.slice(start, start + PIECE_BYTES).arrayBuffer()),
    );
  }
  return text + decoder.end();
}

/** A copy such as `config.yaml.bak` is one too. A reply or a recording about such a file is not. */
export function isSettingsFileName(name: string): boolean {
  return /\.ya?ml(?:\.|~|$)/i.test(name) && !/\.(?:md|markdown|jsonl?|sse|cast|log)$/i.test(name);
}
