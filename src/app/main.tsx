import './styles/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { openServed } from './live/open-served.ts';
import { mayBeMiniApp } from './mini-app/detect.ts';
import { openSample } from './samples/open-sample.ts';
import { OPENING_SAMPLE } from './samples/samples.ts';
import { followLinks } from './share/follow-links.ts';
import { useSelection } from './state/selection.ts';
import { isServed } from './state/served.ts';
import { setView, useWorkspace } from './state/workspace.ts';
import { resumeWork } from './storage/resume-work.ts';
import { followWorkspace } from './worker/follow-workspace.ts';

async function openSampleIfEmpty(): Promise<void> {
  if (useWorkspace.getState().input.text === '') await openSample(OPENING_SAMPLE);
}

/** Each step may replace what the one before it opened. */
async function openWork(): Promise<void> {
  await resumeWork();
  await (isServed ? openServed(openSampleIfEmpty) : openSampleIfEmpty());
  await followLinks();
  if (isServed) (await import('./bots/feed.ts')).followBots();
}

useSelection.subscribe(({ selection }) => selection && setView({ side: 'inspector' }));
followWorkspace();
void openWork();
if (mayBeMiniApp()) {
  void import('./mini-app/join-telegram.ts').then(({ joinTelegram }) => joinTelegram());
}

createRoot(document.body.appendChild(document.createElement('div'))).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
