/** Hands the user a file. */
export function download(name: string, content: string | Blob): void {
  // With a type of its own, some browsers would add that type's extension to the name.
  const href = URL.createObjectURL(new Blob([content], { type: 'application/octet-stream' }));
  Object.assign(document.createElement('a'), { href, download: name }).click();
  URL.revokeObjectURL(href);
}
