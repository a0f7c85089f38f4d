triggers: [{kind: webhook}]
data: {bank: data/bank.yaml}
vars:
  seen: {type: number, scope: user}
steps:
  fetch: {kind: http, url: "https://example.com"}
  amount: {kind: ask, ask: number, question: "How much?", min: 1}
  round: {kind: ask, ask: choice, items: "{{ data.bank }}", sample: 3}
  tell: {kind: reply, text: "{{ fetch.text }}", to: requester}
edges:
  - {from: start, to: fetch}
  - {from: fetch, to: amount}
  - {from: amount, to: round}
  - {from: round, to: tell}
