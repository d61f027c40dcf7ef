import { REPLAY_TEMPLATE } from '../../library/replay-page.ts';

let template: string | undefined;

/** The page that Export fills with a run. Once it has been fetched, it needs no server. */
export async function loadReplayTemplate(): Promise<string> {
  if (template !== undefined) return template;
  const response = await fetch(REPLAY_TEMPLATE);
  if (!response.ok) throw new Error(`the server answered ${response.status}.`);
  return (template = await response.text());
}
