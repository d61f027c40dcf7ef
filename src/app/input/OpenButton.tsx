import { FolderOpen } from 'lucide-react';
import { useRef, type ReactNode } from 'react';
import { Button } from '../ui/Button.tsx';
import { takeFile } from './take-file.ts';

export function OpenButton(): ReactNode {
  const picker = useRef<HTMLInputElement>(null);
  return (
    <>
      <Button
        icon={FolderOpen}
        title="Open a file. It stays in this browser."
        onClick={() => picker.current?.click()}
      >
        Open
      </Button>
      <input
        ref={picker}
        type="file"
        hidden
        onChange={({ target }) => {
          const file = target.files?.[0];
          if (file) void takeFile(file);
          // Else choosing the same file again would be no change.
          target.value = '';
        }}
      />
    </>
  );
}
