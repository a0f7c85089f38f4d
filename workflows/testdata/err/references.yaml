vars:
  count: {type: number}
steps:
  first: {kind: reply, text: "{{ last.text }} {{ first.text }}"}
  input: {kind: ask, ask: text, question: "Why?"}
  last:
    kind: reply
    text: |
      {{ frist.text }} {{ first.txt }} {{ steps["nothing"].text }}
      {{ vars.cuont }} {{ count }} {{ message }} {{ user.name }}
      {{ run.user.phone }} {{ input.answer }} {{ steps }}
      {{ "a" if vars.count == null }}
edges:
  - {from: start, to: first}
  - {from: first, to: input}
  - {from: input, to: last}
