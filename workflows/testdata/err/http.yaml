steps:
  nowhere: {kind: http}
  relative: {kind: http, url: example.com/x}
  host: {kind: http, url: "{{ input.message }}/users"}
  words: {kind: http, url: https://example.com, method: PSOT, format: rss, only_new: true, timeout: 1h, accept: [4xx]}
  secret: {kind: http, url: https://example.com, credential: desk, only_new: true}
  chosen: {kind: http, url: https://example.com, credential: "{{ input.message }}"}
  parts: {kind: http, url: https://example.com, query: a=b, headers: {X Name: a}}
  files: {kind: http, url: https://example.com, body: Hello, attachments: [scan.png]}
  get: {kind: http, url: https://example.com, method: GET, attachments: "{{ input.body.files }}"}
edges:
  - {from: start, to: nowhere}
  - {from: nowhere, to: relative}
  - {from: relative, to: host}
  - {from: host, to: words}
  - {from: words, to: secret}
  - {from: secret, to: chosen}
  - {from: chosen, to: parts}
  - {from: parts, to: files}
  - {from: files, to: get}
  - {from: get, to: end}
