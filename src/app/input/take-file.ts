import { SHARE_FILE_START } from '../share/work.ts';
import { openFile } from '../state/input.ts';

const SNIFFED_BYTES = 200;

/** Opens a file as what it is: settings, shared work, or an input. */
export async function takeFile(file: File): Promise<void> {
  // A bot's configuration may hold tokens, so it must never become the input, which is stored.
  if (/\.ya?ml\b/i.test(file.name)) {
    return (await import('../export/import-settings.ts')).importSettingsFile(file);
  }
  // What cannot be read, such as a folder, is left for `openFile` to report.
  const start = await file.slice(0, SNIFFED_BYTES).text().catch(String);
  if (!SHARE_FILE_START.test(start)) return openFile(file);
  return (await import('../share/open-shared.ts')).openShareFile(file);
}
