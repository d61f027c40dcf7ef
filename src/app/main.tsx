import './styles/base.css';
import { StrictMode } from 'react';
import { createRoot } from 'react-dom/client';
import { App } from './App.tsx';
import { openSample } from './samples/open-sample.ts';
import { OPENING_SAMPLE } from './samples/samples.ts';
import { useSelection } from './state/selection.ts';
import { setView } from './state/workspace.ts';
import { followWorkspace } from './worker/follow-workspace.ts';

useSelection.subscribe(({ selection }) => selection && setView({ side: 'inspector' }));
followWorkspace();
void openSample(OPENING_SAMPLE);

createRoot(document.body.appendChild(document.createElement('div'))).render(
  <StrictMode>
    <App />
  </StrictMode>,
);
