access: {roles: [], channels: [C024BE91L]}
entry: hello
steps:
  hello: {kind: reply, text: Hello}
