steps:
  test:
    kind: condition
    branches:
      - {name: digits, when: {left: a, op: regex, right: "\d+"}}
