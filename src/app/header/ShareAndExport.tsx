import { Download, Share2 } from 'lucide-react';
import { lazy, type ReactNode } from 'react';
import { LazyMenu } from '../ui/LazyMenu.tsx';

const SharePanel = lazy(() => import('../share/SharePanel.tsx'));
const ExportItems = lazy(() => import('../export/ExportItems.tsx'));

export function ShareAndExport(): ReactNode {
  return (
    <>
      <LazyMenu label="Share" icon={Share2} hasChevron={false}>
        <SharePanel />
      </LazyMenu>
      <LazyMenu label="Export" icon={Download}>
        <ExportItems />
      </LazyMenu>
    </>
  );
}
