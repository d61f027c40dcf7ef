import type { ReactNode } from 'react';
import { Header } from './header/Header.tsx';
import { DropAnywhere } from './input/DropAnywhere.tsx';
import styles from './layout/Layout.module.css';
import { Notes } from './layout/Notes.tsx';
import { PhoneLayout } from './layout/PhoneLayout.tsx';
import { StatusBar } from './layout/StatusBar.tsx';
import { WideLayout } from './layout/WideLayout.tsx';
import { ErrorBoundary } from './ui/ErrorBoundary.tsx';
import { useMediaQuery } from './ui/use-media-query.ts';

export function App(): ReactNode {
  const isWide = useMediaQuery('(width >= 900px)');
  return (
    <div className={styles.app}>
      <ErrorBoundary name="The app">
        <Header />
        <main>
          <StatusBar />
          <Notes />
          {isWide ? <WideLayout /> : <PhoneLayout />}
          <DropAnywhere />
        </main>
      </ErrorBoundary>
    </div>
  );
}
