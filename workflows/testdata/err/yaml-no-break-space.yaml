description: Pasted from a web page

steps:
  hello: {kind: reply, text: Hello}
