import { svg } from './dom.js';

const ring = 'M12 3a9 9 0 1 0 0 18 9 9 0 0 0 0-18z';
const paths = {
  chat: 'M5 5h14a1 1 0 0 1 1 1v9a1 1 0 0 1-1 1h-8l-4 4v-4H5a1 1 0 0 1-1-1V6a1 1 0 0 1 1-1z',
  flow: 'M9 3h6v5H9zM3 16h6v5H3zM15 16h6v5h-6zM12 8v4M6 16v-4h12v4',
  runs: 'M3 12h4l3-7 4 14 3-7h4',
  approve: `${ring}M8.5 12.5l2.5 2.5 4.5-5.5`,
  cost: 'M5 20v-7M12 20V4M19 20V9',
  ask: `${ring}M9.5 9.5a2.5 2.5 0 1 1 3.6 2.3c-.8.4-1.1.9-1.1 1.7M12 16.7v.1`,
  model: 'M12 3l2.2 6.8L21 12l-6.8 2.2L12 21l-2.2-6.8L3 12l6.8-2.2z',
  branch: 'M12 3l9 9-9 9-9-9z',
  search: 'M11 4a7 7 0 1 0 0 14 7 7 0 0 0 0-14zM16 16l5 5',
  code: 'M5 7l5 5-5 5M13 17h6',
  web: `${ring}M3 12h18M12 3c-5 5-5 13 0 18 5-5 5-13 0-18`,
  mail: 'M4 6h16v12H4zM4 7l8 6 8-6',
  repeat: 'M4 12V8h15l-3-3M20 12v4H5l3 3',
  person: 'M12 4a4 4 0 1 0 0 8 4 4 0 0 0 0-8zM5 20c1-6 13-6 14 0',
  step: 'M6 6h12v12H6z',
  file: 'M6 3h8l4 4v14H6zM14 3v4h4',
  attach: 'M19 11l-7.5 7.5a4.2 4.2 0 0 1-6-6l8-8a2.8 2.8 0 0 1 4 4l-8 8a1.4 1.4 0 0 1-2-2L14 8',
  send: 'M12 19V5M6 11l6-6 6 6',
  play: 'M8 5l11 7-11 7z',
  back: 'M14 6l-6 6 6 6',
  next: 'M10 6l6 6-6 6',
  plus: 'M12 5v14M5 12h14',
  lock: 'M6 11h12v9H6zM9 11V8a3 3 0 0 1 6 0v3',
  alert: 'M12 4l9 16H3zM12 10v4M12 17v.1',
  succeeded: 'M5 12.5l5 5 9-11',
  failed: 'M6 6l12 12M18 6L6 18',
  waiting: 'M9 6v12M15 6v12',
  running: 'M12 4a8 8 0 1 1-8 8',
  cancelled: `${ring}M6 18L18 6`,
  skipped: 'M6 12h12',
};

export const icon = name => svg('svg', { class: `icon icon-${name}`, viewBox: '0 0 24 24', 'aria-hidden': true }, svg('path', { d: paths[name] }));

const kinds = {
  ask: ['ask'], chat: ['reply'], approve: ['approval'], branch: ['condition', 'router', 'decision'],
  model: ['llm', 'agent', 'classify', 'prompt', 'command'], search: ['retrieve'], file: ['documents', 'ingest'],
  code: ['code', 'bash', 'script', 'tool'], web: ['http'], mail: ['email'], repeat: ['for_each', 'loop'], person: ['handoff'],
};

export const kindIcon = kind => icon(Object.keys(kinds).find(name => kinds[name].includes(kind)) ?? 'step');
