x-stubs: &stubs
  fetch: [{status: 503, times: 2}, {fail: timeout}, {body: {n: 4}}]
  sum: {result: 8}
  file: {text: {id: T1}}
  keep: {documents: [{id: a}]}
  list: {documents: [{id: a}, {id: b}]}
  read: {choose: true, confidence: 0.8}

tests:
  Every errand is answered:
    stubs: *stubs
    script:
      - {fire: webhook, body: {id: 7, to: sam@example.com}}
      - expect: {channel: C0OPS, matches: 'T\d among 2$'}
      - expect:
          says: Ticket T1
          steps:
            fetch: {retries: 3}
            read: {output: {urgent: {answer: true, confidence: 0.8}}}
          requests:
            fetch: {method: GET, url: "https://example.com/7"}
            sum: {inputs: {n: 4}}
            file: [{tool: tickets.open, arguments: {n: 8}}]
            mail: {to: [sam@example.com], subject: Ticket T1}

  Mail to a stranger is refused:
    stubs: *stubs
    script:
      - {fire: webhook, body: {id: 7, to: eve@example.org}}
      - expect: {status: failed, error: is not a member, requests: {mail: []}}
