import { REST } from '@discordjs/rest';
import { Api } from 'grammy';
import { onTestFinished } from 'vitest';
import { MOCKS } from '../../../platforms/mocks.ts';
import { buildTrace } from '../../../sim/trace/build-trace.ts';
import { startServer } from '../../server/server.ts';
import { mockApiService } from '../service.ts';

export const TOKEN = '1000001:secret-token';
/** discord.js knows a route only by ids of a real length. */
export const CHANNEL = '1000000000000000007';
/** The client's options that the examples and the docs name. */
export const LEAVE_RETRIES = {
  rejectOnRateLimit: ['/channels/:id/messages', '/channels/:id/typing', '/webhooks'],
  retries: 0,
};

/** The mocks on a free port until the test ends, with no latency or limits unless given, and real clients for them. */
export async function startMocks(simulation = {}) {
  const settings = { simulation: { latency_ms: 0, jitter_ms: 0, limits: 'none', ...simulation } };
  const mocks = mockApiService({ settings });
  const server = await startServer([mocks], 0);
  const { url } = server;
  onTestFinished(() => server.close());
  return {
    ...mocks,
    url,
    updates: mocks.inboxes.telegram,
    newApi: () => new Api(TOKEN, { apiRoot: url }),
    newRest: (options = LEAVE_RETRIES) =>
      new REST({ ...options, api: `${url}/api` }).setToken(TOKEN),
    traceOf: (platform, id) =>
      buildTrace(
        { ...mocks.chats.find({ platform, id: String(id) }).log, openUntil: undefined },
        MOCKS[platform],
      ),
  };
}
