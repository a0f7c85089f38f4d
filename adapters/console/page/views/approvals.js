// The requests that concern a person.

import { threadAddress } from '../chat/world.js';
import { nudge, post, watch } from '../lib/api.js';
import { h, keyedList, swap } from '../lib/dom.js';
import { moment, number } from '../lib/format.js';
import { avatar, button, empty, failure, field, heading, runAddress, status, tabs, toast } from '../lib/parts.js';
import { session } from '../session.js';
import { runPath } from './run.js';

export function approvalsView({ path: [list], signal }) {
  const decided = list === 'decided';
  const [outcomes, cards, rest] = [h('.outcomes', { role: 'status' }), h('.requests'), h('div')];
  const showCards = keyedList(cards, card);
  const nothing = decided
    ? empty('approve', 'Nothing decided yet', 'Requests stay here for 30 days after they are decided.')
    : empty('approve', 'Nothing is waiting', 'Requests that name you, and your own, appear here.');
  let mine = [];
  const show = ({ requests, total }) => {
    for (const request of mine) if (!requests.some(isSame(request))) tellOutcome(request, outcomes, signal);
    mine = requests.filter(request => request.may_decide);
    showCards(requests);
    swap(rest, requests.length === 0 ? nothing : total > requests.length && h('p.faint', `These are the first ${requests.length} of ${number(total)}.`));
  };
  watch('console/approvals', {
    parameters: { decided }, every: session.catalog.playground ? 3000 : 15_000, signal, show, fail: error => swap(rest, failure(error)),
  });
  return h('.page.narrow', heading('Approvals', 'Requests that name you or that you made. Admins see all of them.'),
    tabs('Requests', [['#/approvals', !decided, 'Waiting'], ['#/approvals/decided', decided, 'Decided']]), outcomes, cards, rest);
}

const isSame = a => b => a.run === b.run && a.wait === b.wait;

/** Says who decided a request first, and when. It is filed as decided a moment after it stops waiting. */
function tellOutcome(request, outcomes, signal) {
  const told = new AbortController();
  const show = ({ requests }) => {
    const closed = requests.find(isSame(request));
    if (!closed) return;
    told.abort();
    outcomes.prepend(h('p', ruling(closed), h('b', closed.title), h('span.faint', closing(closed))));
  };
  watch('console/approvals', { parameters: { decided: true }, every: 1000, signal: AbortSignal.any([signal, told.signal, AbortSignal.timeout(60_000)]), show });
}

const closing = ({ verdict, closed }) => [verdict?.by && `${verdict.by.name} · `, moment(closed)];

const quote = (title, text) => text && h('figure.quote', h('figcaption', title), h('blockquote', text));

function card(request) {
  const { approval, verdict } = request;
  const thread = request.thread_url || threadAddress(request.run);
  return h('article.panel.approval',
    h('header', avatar(request.from || '?'),
      h('div', h('h2', request.title), h('p.faint', `${request.from} in ${request.workflow} · `, moment(request.opened))),
      ruling(request)),
    h('p.words', approval.message),
    approval.attachments && h('p.faint', 'Attached, in the chat: ', approval.attachments.map(file => file.name).join(', ')),
    request.may_decide ? decisionForm(request) : [
      quote('Draft', approval.draft), quote('As edited', verdict?.edit), quote('Response', verdict?.response), quote('Reason', verdict?.reason),
    ],
    h('footer',
      h('span', request.closed ? closing(request) : request.expires && ['Expires ', moment(request.expires)]),
      thread && h('a', { href: thread }, 'Thread'), request.sees_run && h('a', { href: runAddress(request.run) }, 'Run')));
}

function ruling({ closed, verdict, approval, may_decide: mine }) {
  if (!closed) return status('waiting', mine ? 'Yours to decide' : 'Waiting for others');
  switch (verdict?.ruling) {
    case 'approved': return status('succeeded', approval.handoff ? 'Resolved' : 'Approved');
    case 'rejected': return status('failed', 'Rejected');
    case 'timed_out': return status('cancelled', 'Expired');
    default: return status('cancelled', 'Withdrawn');
  }
}

function decisionForm({ run, wait, approval }) {
  const draft = approval.draft === undefined ? undefined : h('textarea', { rows: 3, name: 'draft' }, approval.draft);
  // A text box changes line endings, which is no edit.
  const untouched = draft?.value;
  const response = approval.takes_response && h('textarea', { rows: 2, name: 'response' });
  const reason = h('input', { name: 'reason', autocomplete: 'off' });
  const problem = h('p.problem', { role: 'alert' });
  const decide = approve => async () => {
    form.disabled = true;
    try {
      const edit = draft?.value === untouched ? undefined : draft.value;
      await post(`${runPath(run)}/decision`, { wait, approve, reason: reason.value, draft: edit, response: response?.value });
      toast('Your decision was sent.');
      form.closest('main')?.focus({ preventScroll: true });
      nudge();
    } catch (error) {
      problem.textContent = error.message;
      form.disabled = false;
    }
  };
  const form = h('fieldset',
    draft && field('Draft, which you may change', draft), response && field('Response (optional, sent with an approval)', response),
    field(approval.handoff ? 'Note (optional)' : 'Reason (optional)', reason), problem,
    h('.actions', button('.button.primary', decide(true), approval.handoff ? 'Resolve' : 'Approve'), !approval.handoff && button('.button.danger', decide(false), 'Reject')));
  return form;
}
