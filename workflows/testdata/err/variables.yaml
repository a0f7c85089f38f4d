vars:
  code: {type: string, default: 007}
  count: {type: number, default: "5"}
  flag: {type: boolean, default: yes}
  tags: {type: array}
  short: string
steps:
  store:
    kind: set
    values:
      cuont: 1
      flag: {{ input.message }}
      code:
  tell: {kind: reply, text: "{{ store.count }}"}
edges:
  - {from: start, to: store}
  - {from: store, to: tell}
