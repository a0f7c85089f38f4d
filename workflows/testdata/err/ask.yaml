steps:
  a: {kind: ask, question: "Type?", options: [One, One]}
  b: {kind: ask, ask: choice, question: "One?", options: ["{{ a.answer }}"]}
  c: {kind: ask, ask: choice, question: "Text?", options: "Yes, No"}
  d: {kind: ask, ask: text, question: "Extra?", options: [A, B], scale: {max: 3}, retry: {max: 1}}
  e: {kind: ask, ask: scale, question: "Range?", scale: {min: 5}, progress: {current: "{{ 1 }}", total: few}}
  f:
    kind: ask
    ask: choice
    question: Not beside items
    items:
      - {question: "{{ a.answer }}?", options: [A, ""], correct: A}
      - {question: "Which?", options: [A, B], correct: C}
      - {question: "Which?", options: [A, B], correct: [A, B]}
      - {question: "Two and two?", options: [3, 4], correct: 4}
      - {question: "One and one?", options: [2, 3], correct: 2}
      - {options: [A, B]}
  g: {kind: ask, ask: text, items: "[]"}
edges:
  - {from: start, to: a}
  - {from: a, to: b}
  - {from: b, to: c}
  - {from: c, to: d}
  - {from: d, to: e}
  - {from: e, to: f}
  - {from: f, to: g}
