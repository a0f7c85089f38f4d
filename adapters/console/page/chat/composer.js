// The box in which a person types.

import { post } from '../lib/api.js';
import { h, swap } from '../lib/dom.js';
import { icon } from '../lib/icons.js';
import { complain } from '../lib/parts.js';

const maxFiles = 25 << 20;

const encode = file => new Promise((resolve, reject) => {
  const reader = new FileReader();
  reader.onload = () => resolve({ name: file.name, type: file.type, content: reader.result.slice(reader.result.lastIndexOf(',') + 1) });
  reader.onerror = () => reject(new Error(`${file.name} cannot be read.`));
  reader.readAsDataURL(file);
});

/** In a channel, a switch says whether a message mentions the bot. Sent gets the server's answer and the text. */
export function composer({ channel, thread, isDirect, placeholder, sent }) {
  let files = [];
  let sending = false;
  const attached = h('.attached');
  const attach = next => swap(attached, (files = next).map(file =>
    h('button.file', { type: 'button', 'aria-label': `Remove ${file.name}`, onclick: () => attach(files.filter(other => other !== file)) }, icon('file'), file.name, icon('failed'))));
  const picker = h('input', { type: 'file', multiple: true, hidden: true, onchange: () => { attach([...files, ...picker.files]); picker.value = ''; } });
  const mention = !isDirect && h('button.mention', {
    type: 'button', 'aria-pressed': 'true', title: 'Whether your message mentions Bobbin',
    onclick: () => { mention.ariaPressed = mention.ariaPressed !== 'true'; },
  }, '@bobbin');

  const send = async () => {
    const typed = input.value.trim();
    if (!typed && files.length === 0) return;
    if (files.reduce((sum, file) => sum + file.size, 0) > maxFiles) throw new Error('A message may have at most 25 MB of files.');
    const text = mention?.ariaPressed === 'true' && !/^(@|\/bobbin\b)/i.test(typed) ? `@bobbin ${typed}` : typed;
    const answer = await post('playground/messages', { channel, thread, text, files: await Promise.all(files.map(encode)) });
    input.value = input.value.trim().startsWith(typed) ? input.value.trim().slice(typed.length) : input.value;
    attach([]);
    sent(answer, text);
  };
  const onsubmit = async event => {
    event.preventDefault();
    if (sending) return;
    sending = true;
    await send().catch(complain);
    sending = false;
  };
  const onkeydown = event => event.key === 'Enter' && !event.shiftKey && !event.isComposing && onsubmit(event);
  const input = h('textarea', { rows: 1, placeholder, 'aria-label': 'Message', 'data-key': 'composer', onkeydown });
  return h('form.composer', { onsubmit }, attached,
    h('.line', mention, input, picker,
      h('button.round', { type: 'button', 'aria-label': 'Attach a file', onclick: () => picker.click() }, icon('attach')),
      h('button.round.primary', { 'aria-label': 'Send' }, icon('send'))));
}
