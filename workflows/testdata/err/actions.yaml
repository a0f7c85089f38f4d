steps:
  blank: {kind: email}
  several: {kind: email, to: "a@example.com b@example.com", subject: S, body: B}
  nothing: {kind: ingest, collection: "{{ input.message }}"}
  both: {kind: ingest, collection: notes, urls: [notes.md], text: Hello}
  everything: {kind: documents, collection: notes, action: set_metadata, max_chars: 5}
  long: {kind: documents, collection: notes, action: read, limit: 0, max_chars: 100001, metadata: {a: 1}}
  remove: {kind: documents, collection: notes, action: delete}
  script: {kind: code, code: "print(1) # def main", inputs: [1]}
  call: {kind: tool, integration: wiki, tool: "{{ input.message }}", arguments: {q: "{{ script.output }}"}}
edges:
  - {from: start, to: blank}
  - {from: blank, to: several}
  - {from: several, to: nothing}
  - {from: nothing, to: both}
  - {from: both, to: everything}
  - {from: everything, to: long}
  - {from: long, to: remove}
  - {from: remove, to: script}
  - {from: script, to: call}
  - {from: call, to: end}
