steps:
  hello:
    kind: reply
    text: **Hello**
