// The switch between the playground's people.

import { post } from '../lib/api.js';
import { h, swap } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { avatar, badge, dialog, field } from '../lib/parts.js';
import { session } from '../session.js';
import { world } from './world.js';

export function peopleSwitch() {
  const list = h('.people-list');
  let shown;
  const show = () => {
    const people = world.people.map(person => ({ ...person, waiting: world.waitingFor(person), chosen: person === world.me }));
    if (shown === JSON.stringify(people)) return;
    shown = JSON.stringify(people);
    swap(list, people.map(choice), h('button.person.add', { 'data-key': 'add', onclick: add }, h('span.avatar', icon('plus')), h('span.who', 'Someone else')));
  };
  world.follow(show);
  session.addEventListener('person', show);
  return h('section.people', { 'aria-labelledby': 'people' }, h('h2', { id: 'people' }, 'You are'), list);
}

const choice = ({ id, name, roles, waiting, chosen }) =>
  h('button.person', { 'aria-pressed': String(chosen), 'data-key': id, title: id, onclick: () => session.become(id) },
    avatar(name), h('span.who', h('b', name), h('small', roles?.join(', ') ?? 'no roles')), badge(waiting));

function add() {
  const address = h('input', { type: 'email', required: true, placeholder: 'name@example.com', autocomplete: 'off' });
  const submit = async () => session.become((await post('playground/people', {}, { as: address.value })).id);
  dialog({ title: 'Be someone else', confirm: 'Switch', submit },
    h('p', 'Any address is a member here. Roles come from the people in bobbin.yaml.'), field('Email address', address));
}
