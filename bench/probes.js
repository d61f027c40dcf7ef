// What the browser benchmark runs inside the page. Each probe resolves to a list of times in ms.
globalThis.probes = (() => {
  const setValue = Object.getOwnPropertyDescriptor(HTMLInputElement.prototype, 'value');

  function slider(name) {
    return [...document.querySelectorAll('input[type=range]')].find(
      (input) => input.ariaLabel === name || input.labels[0]?.textContent === name,
    );
  }

  function move(input, value) {
    setValue.set.call(input, value);
    input.dispatchEvent(new Event('input', { bubbles: true }));
  }

  const nextFrame = () => new Promise(requestAnimationFrame);
  /** Called within a frame, it resolves once that frame's script, layout and paint are done. */
  const frameEnd = () => scheduler.postTask(() => {}, { priority: 'user-blocking' });

  /** From each action to the end of the first frame in which `element` has changed. */
  async function responses(element, act) {
    const times = [];
    for (let count = 0; count < 40; count++) {
      await new Promise(requestIdleCallback);
      const start = performance.now();
      await new Promise((resolve) => {
        const observer = new MutationObserver(() => resolve(observer.disconnect()));
        observer.observe(element, { subtree: true, childList: true, characterData: true });
        act(count);
      });
      await nextFrame();
      await frameEnd();
      times.push(performance.now() - start);
    }
    return times;
  }

  return {
    slider,
    keystrokes() {
      const box = document.querySelector('textarea');
      box.focus();
      box.setSelectionRange(box.value.length, box.value.length);
      const type = () => document.execCommand('insertText', false, 'x');
      return responses(document.querySelector('[role=log]'), type);
    },
    sliderMoves() {
      document.activeElement.blur();
      const input = slider('edit_rate_limit');
      const metrics = document.querySelector('[aria-label=Metrics]');
      return responses(metrics, (count) => move(input, count % 2 ? 0.9 : 0.6));
    },
    /** Drags the playhead from the middle, forwards and then back. */
    async scrub(pixelsPerFrame) {
      const input = slider('Playhead');
      const stepMs = (input.max / input.clientWidth) * pixelsPerFrame;
      const times = [];
      for (let frame = -1; frame <= 160; frame++) {
        await nextFrame();
        const start = performance.now();
        move(input, Math.round(input.max / 2 + (40 - Math.abs(frame - 80)) * stepMs));
        await frameEnd();
        // The first move is the jump to where the drag starts.
        if (frame >= 0) times.push(performance.now() - start);
      }
      return times;
    },
  };
})();
