import { Bot, UserRound } from 'lucide-react';
import { use, type ReactNode } from 'react';
import { PressButton, type MessageProps } from './client.ts';
import styles from './parts.module.css';

export function Avatar({ author }: Pick<MessageProps, 'author'>): ReactNode {
  const Icon = author === 'bot' ? Bot : UserRound;
  return (
    <span className={styles.avatar} data-author={author}>
      <Icon size="58%" aria-hidden />
    </span>
  );
}

export function Dots(): ReactNode {
  return (
    <span className={styles.dots} aria-hidden>
      <span />
      <span />
      <span />
    </span>
  );
}

/** In a simulation they are only drawn, since no bot would hear of a press. */
export function Keyboard({ buttons }: Pick<MessageProps, 'buttons'>): ReactNode {
  const press = use(PressButton);
  return buttons?.map((labels, row) => (
    <ul key={row} className={styles.keys} aria-label="Buttons">
      {labels.map((label, column) => (
        <li key={column}>
          {press ? (
            <button type="button" onClick={() => press(label)}>
              {label}
            </button>
          ) : (
            <span>{label}</span>
          )}
        </li>
      ))}
    </ul>
  ));
}
