channel: dm
tests:
  An agent delegates, and calls a tool once that is confirmed:
    stubs:
      clerk:
        - {delegate: scout, with: {task: Look around}}
        - Nothing there
        - {call: tickets.open, with: {title: Paint}}
        - Opened T1
        - It is filed.
    script:
      - say: hello
      - click: [Red, Blue]
      - expect: {dm: sam, buttons: [Approve, Reject], steps: {pick: {output: {selected: [Red, Blue]}}}}
      - approve: sam
      - expect: {says: It is filed., requests: {clerk: {prompt: {contains: Opened T1}}}}
