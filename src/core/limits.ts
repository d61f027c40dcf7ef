/** What streamscope takes on. Past one of these, it refuses with a message that names it. */
export const LIMITS = {
  fileBytes: 50 * 1024 * 1024,
  /** In UTF-16 units, which equal bytes for ASCII. */
  replyLength: 1024 * 1024,
  recordingDays: 365,
  callsPerRun: 50_000,
  terminalColumns: 500,
  terminalRows: 200,
} as const;

export const FILE_LIMIT = `${LIMITS.fileBytes / 2 ** 20} MB`;
