steps:
  fork:
    kind: condition
    branches: [{name: given, when: {left: "{{ input.message }}", op: not_empty}}]
  left: {kind: reply, text: Left}
  right: {kind: reply, text: "{{ left.text }}"}
edges:
  - {from: start, to: fork}
  - {from: fork, to: left, branch: given}
  - {from: fork, to: right, branch: else}
