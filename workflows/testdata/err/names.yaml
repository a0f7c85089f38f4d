vars:
  Total: {type: number}
  my-var: {type: string}
steps:
  my-step: {kind: reply, text: "{{ vars.my-var }}"}
  end: {kind: reply, text: "{{ my-step.text }}"}
  end: {kind: reply, text: Twice}
edges:
  - {from: start, to: my-step}
  - {from: my-step, to: end}
