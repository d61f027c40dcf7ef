/** In an exported replay there is no simulator, so no setting can be changed. */
export const IS_REPLAY = import.meta.env.MODE === 'replay';
