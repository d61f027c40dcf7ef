// @xterm/headless reads `window` while it loads, which a Web Worker lacks. Import this before it.
if ('WorkerGlobalScope' in globalThis) Object.assign(globalThis, { window: globalThis });
