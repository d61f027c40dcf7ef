// A chunk of its own, which is loaded with the first formula.
import temml from 'temml';
import 'temml/dist/Temml-Local.css';

/** In ems and in points, so that no `\rule` covers the page. */
const LARGEST: [number, number] = [20, 300];

/**
 * Fills an element with MathML, and tells whether it could. Temml makes each node by itself and
 * parses no HTML. It is not told to trust the text, so `\href` and the like are errors.
 */
export function typeset(latex: string, element: HTMLElement, isBlock: boolean): boolean {
  // Temml breaks no line at `\\` in a block, except within an environment.
  const hasLines = isBlock && latex.includes('\\\\');
  try {
    temml.render(hasLines ? `\\begin{gathered}${latex}\n\\end{gathered}` : latex, element, {
      displayMode: isBlock,
      throwOnError: true,
      maxSize: LARGEST,
      wrap: isBlock ? 'none' : 'tex',
    });
    return true;
  } catch {
    return false;
  }
}
