steps:
  one: {kind: reply, text: One}
  two: {kind: reply, text: Two}
edges:
  - {from: start, to: one}
  - {from: start, to: two}
