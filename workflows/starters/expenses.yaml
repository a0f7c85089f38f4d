# An expense claim, made in private. Over 500, it goes with its receipt to the approver for its category.
# In your copy, change the table, the approvers, the channel and the accounting address.
# In the terminal, "/as travel@example.com" lets you decide a large claim for travel.
description: Claim an expense with its receipt; over 500, finance approves it

private: true

data:
  approvers: data/expense-approvers.csv

vars:
  outcome: {type: string}

steps:
  amount:
    kind: ask
    title: Expense claim
    ask: number
    question: How much did you spend?
    hint: Like 42.50
    min: 0.01

  category:
    kind: ask
    title: Expense claim
    ask: choice
    question: What was it for?
    options: "{{ data.approvers | map(attribute='category') }}"

  receipt: {kind: ask, title: Expense claim, ask: file, question: Please send the receipt.}

  size:
    kind: condition
    branches:
      - {name: small, when: {left: "{{ amount.value }}", op: lte, right: 500}}

  review:
    kind: approval
    title: Claim for approval
    approvers:
      # Whoever the table names must be among these. A role from bobbin.yaml would do too.
      members: [travel@example.com, purchasing@example.com]
      pick: "{{ (data.approvers | selectattr('category', 'eq', category.answer) | first).approver }}"
    message: "{{ run.user.name }} claims {{ amount.value }} for {{ category.answer | lower }}."
    attachments: "{{ receipt.files }}"

  # A small claim had no review.
  settle: {kind: set, values: {outcome: "{{ (review.branch or 'approved') | replace('timed_out', 'expired') }}"}}

  announce:
    kind: reply
    title: Expense claim
    to: {slack: C0FINANCE}
    text: "{{ run.user.name }}, {{ amount.value }} for {{ category.answer | lower }}: {{ settle.outcome }}."

  book:
    kind: http
    title: Telling accounting
    url: https://accounting.example.com/claims
    # To sign in, add "credential: NAME", with that name under credentials in bobbin.yaml.
    body:
      claim: "{{ run.id }}"
      claimant: "{{ run.user.email or run.user.id }}"
      amount: "{{ amount.value }}"
      category: "{{ category.answer }}"
      outcome: "{{ settle.outcome }}"
      approver: "{{ review.approver or '' }}"
    attachments: "{{ receipt.files }}"
    timeout: 10s
    on_error: branch

  done:
    kind: reply
    title: Expense claim
    text: 'Your claim is {{ settle.outcome }}{{ ": " ~ review.reason if review.reason else "." }}'

  unbooked:
    kind: reply
    title: Expense claim
    text: >-
      Your claim is {{ settle.outcome }}, but the accounting system did not confirm it.
      Ask finance to look for claim {{ run.id }} before you send it again.

edges:
  - {from: start, to: amount}
  - {from: amount, to: category}
  - {from: category, to: receipt}
  - {from: receipt, to: size}
  - {from: size, to: settle, branch: small}
  - {from: size, to: review, branch: else}
  - {from: review, to: settle, branch: approved}
  - {from: review, to: settle, branch: rejected}
  - {from: review, to: settle, branch: timed_out}
  - {from: settle, to: announce}
  - {from: announce, to: book}
  - {from: book, to: done}
  - {from: book, to: unbooked, kind: error}
