/** The local server names itself in a header, so the app as static files never has to probe for one. */
export const isServed = performance
  .getEntriesByType('navigation')
  .some(
    (entry) =>
      entry instanceof PerformanceNavigationTiming &&
      entry.serverTiming?.some(({ name }) => name === 'streamscope'),
  );
