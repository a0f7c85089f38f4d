// Elements are built from nodes and text, never from markup, except by markdown().

/** h('a.card', {href, onclick}, ...children) makes an element. Strings become text; false and null are left out. */
export function h(selector, ...rest) {
  const [tag, ...classes] = selector.split('.');
  const element = document.createElement(tag || 'div');
  if (classes.length) element.classList.add(...classes);
  return fill(element, rest);
}

export const svg = (tag, ...rest) => fill(document.createElementNS('http://www.w3.org/2000/svg', tag), rest);

const isShown = child => child !== false && child !== null && child !== undefined && child !== '';
const nodes = children => children.flat(Infinity).filter(isShown);

function fill(element, rest) {
  const attributes = rest[0]?.constructor === Object ? rest.shift() : {};
  for (const [name, value] of Object.entries(attributes)) {
    if (name.startsWith('on')) element.addEventListener(name.slice(2), value);
    else if (name === 'style') Object.assign(element.style, value);
    else if (isShown(value)) element.setAttribute(name, value === true && !name.startsWith('aria-') ? '' : value);
  }
  element.append(...nodes(rest));
  return element;
}

/** Returns a function that gives the focus back to the control with the data-key that has it now. */
function rememberFocus(element) {
  const key = element.contains(document.activeElement) && document.activeElement.dataset.key;
  return () => key && element.querySelector(`[data-key="${CSS.escape(key)}"]`)?.focus({ preventScroll: true });
}

/** Replaces an element's children. */
export function swap(element, ...children) {
  const refocus = rememberFocus(element);
  element.replaceChildren(...nodes(children));
  refocus();
}

/** Returns a function that shows items in an element, and leaves alone those that have not changed. */
export function keyedList(element, render) {
  let shown = new Map();
  return items => {
    const refocus = rememberFocus(element);
    const next = new Map(items.map(item => {
      const key = JSON.stringify(item);
      return [key, shown.get(key) ?? render(item)];
    }));
    for (const [key, child] of shown) if (!next.has(key)) child.remove();
    let at = element.firstChild;
    for (const child of next.values()) {
      if (child === at) at = at.nextSibling;
      else element.insertBefore(child, at);
    }
    shown = next;
    refocus();
  };
}

const asIs = { createHTML: html => html };
const rendered = window.trustedTypes?.createPolicy('markdown', asIs) ?? asIs;

/** Shows HTML that the server has rendered from Markdown, and nothing else. */
export function markdown(html) {
  const element = h('.markdown');
  element.innerHTML = rendered.createHTML(html);
  return element;
}
