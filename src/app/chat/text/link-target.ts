import type { Entity } from '../../../sim/rich-text.ts';

const SAFE_PROTOCOLS = new Set(['http:', 'https:', 'mailto:']);

function addressOf(entity: Entity, label: string): string | undefined {
  if (entity.type === 'email') return `mailto:${label}`;
  if (entity.type === 'url') return /^\w+:\/\//.test(label) ? label : `https://${label}`;
  return entity.url;
}

/** Where a link may lead. Undefined unless that is a web page or an email address. */
export function linkTarget(entity: Entity, label: string): string | undefined {
  const address = addressOf(entity, label);
  if (address === undefined || !URL.canParse(address)) return undefined;
  const { protocol, href } = new URL(address);
  return SAFE_PROTOCOLS.has(protocol) ? href : undefined;
}
