import { StrictMode, type ReactNode } from 'react';
import { createRoot } from 'react-dom/client';
import { followBots } from './bots/feed.ts';
import { loadReplayTemplate } from './export/replay-file.ts';
import { Header } from './header/Header.tsx';
import { DropAnywhere } from './input/take.tsx';
import styles from './layout/Layout.module.css';
import { Notes, TroubleBar } from './layout/Notes.tsx';
import { fetchServed, openServed } from './live/open-served.ts';
import { openSample } from './samples/open-sample.ts';
import { OPENING_SAMPLE } from './samples/samples.ts';
import { followAddress, openAddress } from './share/open-shared.ts';
import { isServed, mayBeMiniApp } from './state/host.ts';
import { setView, useWork } from './state/open-work.ts';
import { useReading } from './state/results.ts';
import { useSelection } from './state/selection.ts';
import { useStatus } from './state/status.ts';
import { hasOldStorage, migrateStorage } from './storage/migrate.ts';
import { followPin } from './storage/pinned-run.ts';
import { keepWork, resumeTab } from './storage/tab.ts';
import { loadDeferred } from './ui/deferred.tsx';
import { ErrorBoundary } from './ui/ErrorBoundary.tsx';
import { followPreview } from './worker/follow-preview.ts';
import { followWork } from './worker/follow-work.ts';
import { followYours } from './worker/follow-yours.ts';
import { CurrentWorkspace } from './workspaces/Workspaces.tsx';
import './styles/base.css';

function App(): ReactNode {
  return (
    <div className={styles.app}>
      <ErrorBoundary name="The app">
        <Header />
        <main>
          <TroubleBar />
          <Notes />
          <CurrentWorkspace />
          <DropAnywhere />
        </main>
      </ErrorBoundary>
    </div>
  );
}

/** Long enough for the first screen to be drawn, and for a first click to be answered. */
const LOAD_AHEAD_DELAY_MS = 1000;

/**
 * Fetches all that the first screen does without, a moment after the first input has been read, so
 * that it is there if the server stops. A failure is reported when the part is needed.
 */
function loadAhead(): void {
  const stop = useReading.subscribe(({ reading }, before) => {
    if (reading === before.reading) return;
    stop();
    setTimeout(
      () =>
        void loadDeferred()
          .then(loadReplayTemplate)
          .catch(() => undefined),
      LOAD_AHEAD_DELAY_MS,
    );
  });
}

const LONGEST_BLANK_MS = 400;

/** Each step may point the tab away from what the one before it opened, which stays in Recent. */
async function openFirstWork(): Promise<void> {
  const firstId = useWork.getState().id;
  const served = fetchServed();
  await resumeTab(hasOldStorage() ? await migrateStorage() : undefined);
  keepWork();
  await openServed(await served);
  followAddress();
  await openAddress();
  const { id, input } = useWork.getState();
  // A sample must not pass for the link, the file or the stored work that could not be opened.
  const isFirstVisit = id === firstId && input.text === '' && !useStatus.getState().trouble;
  if (isFirstVisit) await openSample(OPENING_SAMPLE);
  if (isServed) followBots();
}

useSelection.subscribe(({ selection }) => selection && setView({ side: 'inspector' }));
followPin();
const firstWork = openFirstWork().finally(followWork);
followPreview();
followYours();
loadAhead();
if (mayBeMiniApp()) {
  void import('./mini-app/join-telegram.ts').then(({ joinTelegram }) => joinTelegram());
}

// Drawing keeps the page busy, so the worker is given its input first, unless that is slow to come.
const patience = new Promise((resolve) => setTimeout(resolve, LONGEST_BLANK_MS));
void Promise.race([firstWork, patience]).finally(() =>
  createRoot(document.body.appendChild(document.createElement('div'))).render(
    <StrictMode>
      <App />
    </StrictMode>,
  ),
);
