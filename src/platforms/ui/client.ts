import { createContext, type ReactNode } from 'react';

export const CLAUDE = 'Claude';
export const BotName = createContext(CLAUDE);

/** Given around a message whose buttons can be pressed, since a real bot is listening. */
export const PressButton = createContext<((label: string) => void) | undefined>(undefined);

export interface HeaderProps {
  typing: boolean;
  /** A note of our own, such as that the run is pinned. */
  children?: ReactNode;
}

export interface MessageProps {
  author: 'bot' | 'user';
  /** Such as `12:03`. */
  time?: string;
  /** The row before it has the same author. */
  continues?: boolean;
  edited?: boolean;
  /** A draft that is still being written. */
  writing?: boolean;
  selected?: boolean;
  /** Rows of button labels. */
  buttons?: string[][];
  /** Goes under the message, and is no part of the client. */
  annotation?: ReactNode;
  children: ReactNode;
}

/** How one platform's client draws a chat. */
export interface Client {
  /** The class that sets the `--chat-` colours and the font. */
  theme: string | undefined;
  Header: (props: HeaderProps) => ReactNode;
  Message: (props: MessageProps) => ReactNode;
  Footer?: (props: { typing: boolean }) => ReactNode;
}
