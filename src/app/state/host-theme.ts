import { create } from 'zustand';
import type { View } from './workspace.ts';

/** Telegram's theme, inside Telegram. It takes the place of the system's. */
export const useHostTheme = create<Pick<View, 'theme'>>(() => ({}));
