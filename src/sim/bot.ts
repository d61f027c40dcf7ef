import type { Clock } from '../core/clock.ts';
import { createChannel, type Address, type StreamingChannel } from '../core/stream/channel.ts';
import type { StreamEvent } from '../core/stream/events.ts';
import type { Transport } from '../core/stream/transport.ts';
import { createNaiveSender } from './naive-bot.ts';
import { logEvent } from './trace/run-log.ts';
import { wireTransport, type Wire } from './world/clients.ts';
import type { World } from './world/world.ts';

/** The bot under test, wired to the mock. A reply's `replyTo` is the index of its prompt. */
export function createBot(world: World, clock: Clock): StreamingChannel {
  const { log } = world;
  const { platform, settings } = log;

  function transportFor({ chatId, replyTo }: Address): Transport {
    const reply = Number(replyTo);
    const wire: Wire = (request, signal) => world.request(request, { reply, signal });
    return wireTransport(platform, wire, chatId, reply + 1);
  }

  function onEvent(event: StreamEvent, { replyTo }: Address): void {
    logEvent(log, Number(replyTo), event);
  }

  if (settings.simulation.bot === 'streamscope') {
    return createChannel({ transportFor, clock, settings, onEvent });
  }
  return {
    canStreamResponse: true,
    createStreamSender(instanceId, chatId, replyTo) {
      const address = { instanceId, chatId, replyTo };
      return createNaiveSender({
        transport: transportFor(address),
        clock,
        settings: settings[platform],
        onEvent: (event) => onEvent(event, address),
      });
    },
  };
}
