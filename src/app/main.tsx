import './styles/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { openServed } from './live/open-served.ts';
import { openSample } from './samples/open-sample.ts';
import { OPENING_SAMPLE } from './samples/samples.ts';
import { useSelection } from './state/selection.ts';
import { isServed } from './state/served.ts';
import { setView } from './state/workspace.ts';
import { followWorkspace } from './worker/follow-workspace.ts';

useSelection.subscribe(({ selection }) => selection && setView({ side: 'inspector' }));
followWorkspace();
const openUsual = (): Promise<void> => openSample(OPENING_SAMPLE);
void (isServed ? openServed(openUsual) : openUsual());

createRoot(document.body.appendChild(document.createElement('div'))).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
