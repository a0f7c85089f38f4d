steps:
  proof: {kind: ask, ask: file, question: "Receipt?"}
  gate:
    kind: approval
    message: "Pay {{ input.message[:7] }}?"
    edit: A draft
    attachments: "{{ proof.files }}"
    approvers: {roles: [admin]}
  book: {kind: http, url: "https://books.example/", attachments: "{{ proof.files }}"}
  done: {kind: reply, text: "{{ gate.branch }} by {{ gate.approver }}"}
edges:
  - {from: start, to: proof}
  - {from: proof, to: gate}
  - {from: gate, to: book, branch: approved}
  - {from: gate, to: done, branch: rejected}
  - {from: gate, to: done, branch: timed_out}
  - {from: book, to: done}
