entry: two
steps:
  one: {kind: reply, text: One}
  two: {kind: reply, text: Two}
  orphan: {kind: reply, text: "{{ one.text }}"}
  heir: {kind: reply, text: Reached only from the orphan}
edges:
  - {from: start, to: one}
  - {from: one, to: two}
  - {from: two, to: one}
  - {from: orphan, to: heir}
