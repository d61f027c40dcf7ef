import { CircleCheck, CircleDashed, CircleX, TriangleAlert, type LucideIcon } from 'lucide-react';

/** As `data-tone`, it gives an element the colours `--tone` and `--tone-soft`. */
export type Tone = 'neutral' | 'ok' | 'warning' | 'danger';

export const TONE_ICONS: Record<Tone, LucideIcon> = {
  neutral: CircleDashed,
  ok: CircleCheck,
  warning: TriangleAlert,
  danger: CircleX,
};
