steps:
  hello:
    kind: reply
    text: "Hello
entry: hello
