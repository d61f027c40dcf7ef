// Keeps what the first screen does without out of the script that the page starts with.
import { useEffect, useState, type ComponentType, type ReactNode } from 'react';

const loaders: (() => Promise<unknown>)[] = [];

/** Gives `load` back, and has `loadDeferred` call it. */
export function deferredModule<Module>(load: () => Promise<Module>): () => Promise<Module> {
  loaders.push(load);
  return load;
}

/** A part that fails to load is tried again, and reported, when it is needed. */
export async function loadDeferred(): Promise<void> {
  await Promise.allSettled(loaders.map((load) => load()));
}

/**
 * A component that draws nothing until its code has come. React's `lazy` would suspend even where
 * the code was loaded ahead, and React then holds the content back for 300 ms.
 */
export function deferred<Props extends object>(
  importComponent: () => Promise<ComponentType<Props>>,
): ComponentType<Props> {
  let loaded: { Component?: ComponentType<Props>; error?: unknown } = {};
  const load = deferredModule(async () => (loaded = { Component: await importComponent() }));

  return function Deferred(props: Props): ReactNode {
    const [{ Component, error }, setOutcome] = useState(loaded);
    useEffect(() => {
      if (!Component) load().then(setOutcome, (cause: unknown) => setOutcome({ error: cause }));
    }, [Component]);
    if (error) throw error;
    return Component && <Component {...props} />;
  };
}
