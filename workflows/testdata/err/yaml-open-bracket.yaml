steps:
  hello: {kind: reply, text: Hello}
edges:
  - {from: start, to: hello
  - {from: hello, to: end}
