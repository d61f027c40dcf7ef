import type { ReactNode } from 'react';
import { OpenButton } from '../input/OpenButton.tsx';
import { LiveMenu } from '../live/LiveMenu.tsx';
import { SamplesMenu } from '../samples/SamplesMenu.tsx';
import { VerdictSummary } from '../summary/VerdictSummary.tsx';
import styles from './Header.module.css';
import { ShareAndExport } from './ShareAndExport.tsx';
import { ThemeSwitch } from './ThemeSwitch.tsx';

export function Header(): ReactNode {
  return (
    <header className={styles.header}>
      <div className={styles.brand}>
        <img src="logo.svg" alt="" width={30} height={30} />
        <h1>streamscope</h1>
        <p>See a Claude reply stream into a chat, before your bot sends it</p>
      </div>
      <div className={styles.actions}>
        <SamplesMenu />
        <OpenButton />
        <LiveMenu />
      </div>
      <div className={styles.verdict}>
        <VerdictSummary />
      </div>
      <div className={styles.tools}>
        <ShareAndExport />
        <ThemeSwitch />
      </div>
    </header>
  );
}
