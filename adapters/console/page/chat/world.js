// The playground's people, channels and messages, kept up with the server's events.

import { identity, nudge } from '../lib/api.js';

/** Stands in an address for the direct messages of whoever is looking. */
export const direct = '@me';

// Buttons that wait for nobody.
const optional = ['Stop', 'Open', 'Resume'];
export const asksSomething = message => Boolean(message.menu || message.buttons?.some(({ label }) => !optional.includes(label)));

class World extends EventTarget {
  people = [];
  channels = [];
  #messages = new Map();
  #events;
  #pressing = false;

  get me() { return this.person(identity.get()) ?? this.people[0]; }
  person(id) { return this.people.find(person => person.id === id); }

  /** The messages of a channel that the chosen person sees, oldest first. */
  messagesIn(channel) {
    const { id } = this.me;
    return [...this.#messages.values()].filter(message => message.channel === channel && (message.only ?? id) === id);
  }

  /** How many questions and requests wait in a person's direct messages. */
  waitingFor(person) {
    return [...this.#messages.values()].filter(message => message.channel === person.direct && !message.only && asksSomething(message)).length;
  }

  /** Calls show once there are people, and at each change. */
  follow(show, signal) {
    this.addEventListener('change', show, { signal });
    if (this.people.length) show();
  }

  /** A hidden tab gives its connection up, since a browser has only a few for each server. */
  connect() {
    this.#listen();
    document.addEventListener('visibilitychange', () => (document.hidden ? this.#events.close() : this.#listen()));
    // A button that was drawn again between a press and its release would get no click.
    document.addEventListener('pointerdown', event => { this.#pressing = event.button === 0 && Boolean(event.target.closest('a, button')); });
    for (const type of ['pointerup', 'pointercancel']) document.addEventListener(type, () => setTimeout(() => this.#release()));
  }

  #release() {
    if (this.#pressing && this.people.length) this.dispatchEvent(new Event('change'));
    this.#pressing = false;
  }

  #listen() {
    let fresh;
    this.#events?.close();
    this.#events = new EventSource('playground/events');
    this.#events.onopen = () => { fresh = true; };
    this.#events.onmessage = event => {
      if (fresh) this.#messages.clear();
      fresh = false;
      this.#apply(JSON.parse(event.data));
    };
  }

  #apply({ people, channels, messages, oldest }) {
    Object.assign(this, { people, channels });
    for (const message of messages) this.#messages.set(message.id, message);
    for (const { id, removed } of this.#messages.values()) if (removed || id < oldest) this.#messages.delete(id);
    if (!this.#pressing) this.dispatchEvent(new Event('change'));
    if (messages.some(message => !message.partial)) nudge();
  }
}

export const world = new World();

export function chatAddress(channel, thread) {
  return `#/playground/${channel === world.me?.direct ? direct : encodeURIComponent(channel)}${thread ? `/${thread}` : ''}`;
}

/** The address of a run's thread, if that is in the playground and the chosen person can see it. */
export function threadAddress(run) {
  const [platform, channel, thread] = run.split('-');
  const visible = platform === 'playground' && (world.channels.includes(channel) || channel === world.me?.direct);
  return visible && world.messagesIn(channel).some(message => message.thread === thread) && chatAddress(channel, thread);
}
