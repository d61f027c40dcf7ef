import type { ReactNode } from 'react';
import { classNames } from '../../ui/class-names.ts';
import type { Look } from '../lanes/mark.ts';
import looks from './looks.module.css';

export function Swatch({ look }: { look: Look }): ReactNode {
  return (
    <span aria-hidden className={classNames(looks.look, looks[look])}>
      <span className={classNames(looks.shape, looks.swatch)} />
    </span>
  );
}
