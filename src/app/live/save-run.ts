import { runAsFile } from './feed.ts';

export function saveRun(): void {
  const { name, text } = runAsFile();
  const href = URL.createObjectURL(new Blob([text], { type: 'application/json' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
