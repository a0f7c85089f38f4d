steps:
  - {name: hello, kind: reply, text: Hello}
edges:
  - {from: start, to: hello}
