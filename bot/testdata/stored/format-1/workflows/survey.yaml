vars: {name: {type: string}}
steps:
  who: {kind: ask, ask: text, question: "Your name?"}
  note: {kind: set, values: {name: "{{ who.answer }}"}}
  colour: {kind: ask, ask: choice, question: "Which colour, {{ vars.name }}?", options: [Red, Green]}
  done: {kind: reply, text: "{{ vars.name }} likes {{ colour.answer }}"}
edges:
  - {from: start, to: who}
  - {from: who, to: note}
  - {from: note, to: colour}
  - {from: colour, to: done}
