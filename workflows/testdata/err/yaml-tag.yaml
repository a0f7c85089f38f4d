steps:
  hello:
    kind: reply
    text: !important notice
