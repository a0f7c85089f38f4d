// Starting a workflow with a click.

import { post } from '../lib/api.js';
import { h } from '../lib/dom.js';
import { complain, dialog, field } from '../lib/parts.js';
import { chatAddress, world } from './world.js';

/** Says "run NAME" where the workflow may run, and opens the thread. */
export function start(workflow, preferred = 'general') {
  const anywhere = workflow.traits?.includes('private') ? world.me.direct : preferred;
  const channel = workflow.channels?.find(id => id === preferred) ?? workflow.channels?.[0] ?? anywhere;
  const run = async text => {
    const { thread } = await post('playground/messages', { channel, text: `@bobbin run ${workflow.name} ${text}` });
    location.hash = chatAddress(channel, thread);
  };
  if (!workflow.reads_message) return run('').catch(complain);
  const message = h('input', { autocomplete: 'off' });
  dialog({ title: `Start ${workflow.name}`, confirm: 'Start', submit: () => run(message.value) },
    h('p', 'This workflow reads the message that starts it.'), field('Your message', message));
}
