import { objectOf, stringOf } from '../../../core/json.ts';
import { GATEWAY_TOKEN_VARIABLE } from '../secrets.ts';

export const PROTOCOLS = { minProtocol: 3, maxProtocol: 4 } as const;

/** By an error's detailed code, else by its code. */
const REFUSALS = new Map(
  Object.entries({
    AUTH_TOKEN_MISSING: `it needs its token. Set ${GATEWAY_TOKEN_VARIABLE}`,
    AUTH_TOKEN_MISMATCH: `the token is not its own. Check ${GATEWAY_TOKEN_VARIABLE}`,
    PROTOCOL_MISMATCH: `it speaks neither protocol ${PROTOCOLS.minProtocol} nor ${PROTOCOLS.maxProtocol}`,
    PAIRING_REQUIRED:
      'it wants a paired device, as it does from another machine. Run streamscope on its machine, or forward its port with ssh',
    CONTROL_UI_ORIGIN_NOT_ALLOWED:
      'it saw an Origin header that it does not allow. Connect to it directly, not through a proxy',
    MISSING_SCOPE: `this connection lacks the scope operator.write. Check ${GATEWAY_TOKEN_VARIABLE}`,
    UNAVAILABLE: 'it is not available, and may still be starting',
  }),
);

/** A response with `ok: false`, in plain words. */
export class GatewayRefusal extends Error {
  /** Given while the gateway is starting. */
  readonly retryAfterMs: unknown;

  constructor(error: unknown) {
    const { code, message, details, retryAfterMs } = objectOf(error);
    const words = REFUSALS.get(stringOf(objectOf(details).code)) ?? REFUSALS.get(stringOf(code));
    const said = stringOf(message) || stringOf(code);
    super(`The gateway refused: ${words ? `${words}. It said: ${said}` : said}`);
    this.retryAfterMs = retryAfterMs;
  }
}
