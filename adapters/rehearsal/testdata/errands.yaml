triggers:
  - {kind: webhook, secret_env: SECRET, owner: lee@example.com, to: {slack: C0OPS}}
steps:
  fetch: {kind: http, url: "https://example.com/{{ input.body.id }}", retry: {max: 3, backoff_ms: 60000}}
  sum: {kind: code, inputs: {n: "{{ fetch.json.n }}"}, code: "def main(inputs): return 1"}
  file: {kind: tool, integration: tickets, tool: open, arguments: {n: "{{ sum.result }}"}}
  keep: {kind: ingest, collection: notes, title: A note, text: Some text}
  list: {kind: documents, collection: notes}
  read:
    kind: classify
    input: "{{ file.text }}"
    questions:
      - {name: urgent, type: yes_no, instructions: "Is it urgent?"}
  mail: {kind: email, to: "{{ input.body.to }}", subject: "Ticket {{ file.json.id }}", body: Opened.}
  tell: {kind: reply, text: "Ticket {{ file.json.id }} among {{ list.count }}"}
edges:
  - {from: start, to: fetch}
  - {from: fetch, to: sum}
  - {from: sum, to: file}
  - {from: file, to: keep}
  - {from: keep, to: list}
  - {from: list, to: read}
  - {from: read, to: mail}
  - {from: mail, to: tell}
