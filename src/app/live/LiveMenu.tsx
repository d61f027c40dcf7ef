import { Radio } from 'lucide-react';
import { lazy, Suspense, useState, type ReactNode } from 'react';
import { Menu } from '../ui/Menu.tsx';

const LivePanel = lazy(() => import('./LivePanel.tsx'));

export function LiveMenu(): ReactNode {
  const [isWanted, setWanted] = useState(false);
  return (
    <div role="presentation" style={{ display: 'contents' }} onClick={() => setWanted(true)}>
      <Menu label="Live" icon={Radio}>
        <Suspense>{isWanted && <LivePanel />}</Suspense>
      </Menu>
    </div>
  );
}
