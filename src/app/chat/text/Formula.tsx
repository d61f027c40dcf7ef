import { useEffect, useLayoutEffect, useRef, useState, type ReactNode } from 'react';
import styles from './Blocks.module.css';

type Typeset = typeof import('./typeset.ts').typeset;

/** Once it has come, a formula is typeset before it is first painted. */
let loaded: Typeset | undefined;

interface FormulaProps {
  latex: string;
  isBlock?: boolean;
}

/** It shows as typed until the typesetter has loaded, and if that cannot read it. */
export function Formula({ latex, isBlock = false }: FormulaProps): ReactNode {
  const [typeset, setTypeset] = useState(() => loaded);
  const element = useRef<HTMLSpanElement>(null);

  useEffect(() => {
    if (typeset) return;
    import('./typeset.ts').then(
      (module) => setTypeset(() => (loaded = module.typeset)),
      () => undefined,
    );
  }, [typeset]);

  useLayoutEffect(() => {
    if (element.current && !typeset?.(latex, element.current, isBlock))
      element.current.textContent = latex;
  }, [typeset, latex, isBlock]);

  return <span ref={element} className={styles.formula} title={latex} dir="ltr" />;
}
