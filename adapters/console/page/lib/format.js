// Numbers, times and names as people read them.

import { h } from './dom.js';

export const number = n => n.toLocaleString();
export const plural = (n, noun) => `${number(n)} ${noun}${n === 1 ? '' : 's'}`;
export const capital = text => text.charAt(0).toUpperCase() + text.slice(1).replaceAll('_', ' ');
export const tokens = usage => (usage?.input_tokens ?? 0) + (usage?.output_tokens ?? 0);
export const source = name => (name === 'api' ? 'API' : capital(name));

export function dollars(cost) {
  if (!cost) return '–';
  return cost < 0.0001 ? '<$0.0001' : '$' + cost.toFixed(cost < 1 ? 4 : 2);
}

export function size(bytes) {
  if (bytes < 1024) return plural(bytes, 'byte');
  return bytes < 1 << 20 ? `${Math.round(bytes / 1024)} KB` : `${(bytes / (1 << 20)).toFixed(1)} MB`;
}

export function duration(ms) {
  const [seconds, minutes, hours, days] = [1e3, 6e4, 36e5, 864e5].map(unit => Math.floor(ms / unit));
  if (days > 0) return `${days} d ${hours % 24} h`;
  if (hours > 0) return `${hours} h ${minutes % 60} min`;
  if (minutes > 0) return `${minutes} min ${seconds % 60} s`;
  return seconds > 0 ? `${(ms / 1000).toFixed(1)} s` : `${Math.max(ms, 0)} ms`;
}

/** The time of day, with the date unless it is today's. */
export function moment(time) {
  const date = new Date(time);
  const day = date.toDateString() === new Date().toDateString() ? {} : { month: 'short', day: 'numeric' };
  return h('time', { datetime: time, title: date.toLocaleString() }, date.toLocaleString(undefined, { ...day, hour: 'numeric', minute: '2-digit' }));
}

export const isLive = status => status === 'running' || status === 'waiting';

function soFar(start) {
  const ms = Math.max(Date.now() - new Date(start), 0);
  return ms < 6e4 ? `${Math.floor(ms / 1000)} s` : duration(ms);
}

/** How long a run or a step took. It counts on while that is under way. */
export function elapsed({ status, started_at: start, ended_at: end }) {
  if (isLive(status)) return h('span', { 'data-since': start }, soFar(start));
  return end ? duration(new Date(end) - new Date(start)) : '–';
}

setInterval(() => {
  for (const element of document.querySelectorAll('[data-since]')) element.textContent = soFar(element.dataset.since);
}, 1000);
