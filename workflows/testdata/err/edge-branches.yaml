steps:
  misspelt: {kind: approval, message: "One?"}
  unlabelled: {kind: approval, message: "Two?"}
  doubled: {kind: approval, message: "Three?"}
  lapsed: {kind: reply, text: Too late}
  after: {kind: reply, text: "{{ doubled.branch }} {{ lapsed.text }}"}
edges:
  - {from: start, to: misspelt}
  - {from: misspelt, to: unlabelled, branch: aproved}
  - {from: misspelt, to: end, branch: rejected}
  - {from: unlabelled, to: doubled}
  - {from: unlabelled, to: end, branch: rejected}
  - {from: unlabelled, to: end, branch: timed_out}
  - {from: doubled, to: end, branch: approved}
  - {from: doubled, to: end, branch: approved}
  - {from: doubled, to: end, branch: timed_out}
  - {from: lapsed, to: after}
