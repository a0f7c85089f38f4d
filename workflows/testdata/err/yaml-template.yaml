steps:
  hello:
    kind: reply
    text: {{ input.message }}, you said
entry: hello
