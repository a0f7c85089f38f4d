entry: hello
---
steps:
  hello: {kind: reply, text: Hello}
