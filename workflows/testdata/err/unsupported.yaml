agents: [triage, {agent: hr/writer, input: Write}]
triggers: [{kind: webhook}]
guardrails: {input: []}
data: {bank: data/bank.yaml}
vars:
  seen: {type: number, scope: user}
steps:
  search: {kind: retrieve, collections: [handbook]}
  sort: {kind: classify}
  fetch: {kind: http, url: "https://example.com"}
  amount: {kind: ask, ask: number, question: "How much?", min: 1}
  round: {kind: ask, ask: choice, items: "{{ data.bank }}", sample: 3}
  tell: {kind: reply, text: "{{ search.context }} {{ steps['hr/writer'].text }}", to: requester}
edges:
  - {from: start, to: search}
  - {from: search, to: sort}
  - {from: sort, to: fetch}
  - {from: fetch, to: amount}
  - {from: amount, to: round}
  - {from: round, to: tell}
  - {from: tell, to: triage}
  - {from: triage, to: hr/writer, kind: transfer, when: A letter is needed}
