import type { Platform } from '../../../core/platform.ts';
import type { Client } from './client.ts';
import { DISCORD } from './Discord.tsx';
import { TELEGRAM } from './Telegram.tsx';

export const CLIENTS: Record<Platform, Client> = { telegram: TELEGRAM, discord: DISCORD };
