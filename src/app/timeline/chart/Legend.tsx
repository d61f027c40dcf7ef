import type { ReactNode } from 'react';
import type { Look } from '../lanes/mark.ts';
import styles from './Chart.module.css';
import { Swatch } from './Swatch.tsx';

const ENTRIES: [Look, string][] = [
  ['throttle', 'held by our throttle'],
  ['flood', 'told to wait'],
  ['call', 'network time'],
  ['send', 'new message'],
  ['retry', 'network trouble'],
  ['silence', 'waiting for the model'],
  ['refused', '429'],
  ['split', 'split'],
  ['warning', 'warning'],
  ['problem', 'problem'],
];

export function Legend(): ReactNode {
  return (
    <ul aria-label="Legend" className={styles.legend}>
      {ENTRIES.map(([look, words]) => (
        <li key={look}>
          <Swatch look={look} />
          {words}
        </li>
      ))}
    </ul>
  );
}
