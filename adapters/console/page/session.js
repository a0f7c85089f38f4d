// Who is looking, and the catalog as it is now.

import { identity } from './lib/api.js';
import { toast } from './lib/parts.js';

class Session extends EventTarget {
  catalog;

  /** Calls show with the catalog, now and at each change. */
  follow(show, signal) {
    this.addEventListener('catalog', () => show(this.catalog), { signal });
    show(this.catalog);
  }

  update(catalog) {
    const before = this.catalog;
    if (JSON.stringify(before) === JSON.stringify(catalog)) return;
    this.catalog = catalog;
    if (catalog.playground && before?.name === catalog.name) {
      const saved = catalog.workflows.filter(({ version }) => !before.workflows.some(old => old.version === version));
      if (saved.length) toast(`Loaded ${saved.map(workflow => workflow.name).join(', ')}`);
    }
    this.dispatchEvent(new Event('catalog'));
  }

  become(address) {
    identity.set(address);
    this.dispatchEvent(new Event('person'));
  }
}

export const session = new Session();
