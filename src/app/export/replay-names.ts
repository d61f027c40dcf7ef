/** The page that the build makes beside the app, and the place in it where a run goes. */
export const REPLAY_TEMPLATE = 'replay.html';
export const REPLAY_SLOT = '<!--replay-->';
export const REPLAY_DATA_ID = 'replay';
