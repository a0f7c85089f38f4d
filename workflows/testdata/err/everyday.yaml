steps:
  amount: {kind: ask, ask: number, question: Q, min: 5, max: 1, pattern: x}
  words: {kind: ask, ask: number, question: Q, min: few, sample: 2}
  ticket: {kind: ask, ask: text, question: "{{ amount.files }}", pattern: "(?!x)", max: 5}
  sure: {kind: ask, ask: confirm, question: Q, hint: Think}
  quiz: {kind: ask, ask: choice, items: "{{ input.message }}", sample: 21, hint: Think}
  templated: {kind: reply, text: Hi, to: "{{ input.message }}"}
  named: {kind: reply, text: Hi, to: {slack: "#finance"}}
  anyone: {kind: approval, message: M, approvers: {pick: "{{ input.message }}"}}
  outsider: {kind: approval, message: M, approvers: {members: [a@example.com], pick: b@example.com}}
  nobody: {kind: handoff, to: {roles: []}, expires_in: 5m, retry: {max: 1}}
edges:
  - {from: start, to: amount}
  - {from: amount, to: words}
  - {from: words, to: ticket}
  - {from: ticket, to: sure}
  - {from: sure, to: quiz}
  - {from: quiz, to: templated}
  - {from: templated, to: named}
  - {from: named, to: anyone}
  - {from: anyone, to: outsider, branch: approved}
  - {from: anyone, to: outsider, branch: rejected}
  - {from: anyone, to: outsider, branch: timed_out}
  - {from: outsider, to: nobody, branch: approved}
  - {from: outsider, to: nobody, branch: rejected}
  - {from: outsider, to: nobody, branch: timed_out}
  - {from: nobody, to: end, branch: resolved}
