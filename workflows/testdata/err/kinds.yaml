steps:
  misspelt:
    kind: replay
    text: "Hello {{ nobody }}"
  invented:
    kind: summarise
    about: "{{ input.mesage }}"
  missing:
    text: Hello
  empty:
  shorthand: Hello
edges:
  - {from: start, to: misspelt}
  - {from: misspelt, to: invented}
  - {from: invented, to: missing, branch: any}
  - {from: missing, to: empty}
  - {from: empty, to: shorthand}
