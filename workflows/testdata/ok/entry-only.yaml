---
entry: hello
steps:
  hello: {kind: reply, text: 007}
...
