tests:
  A question about a rule is answered from the handbook:
    stubs:
      sort: {choose: handbook, confidence: 0.9}
      lookup: {passages: [{title: Leave, source: leave.md, content: Everyone has 28 days a year.}]}
      answer: You have 28 days [1].
    script:
      - say: How much leave do I have?
      - expect:
          says: ["You have 28 days [1].", Leave (leave.md)]
          requests: {answer: {prompt: {contains: Everyone has 28 days a year.}}}

  IT takes over, and hands back:
    stubs:
      sort: {choose: other}
      helpdesk/front:
        - transfer: helpdesk/it
        - The canteen opens at noon.
      helpdesk/it:
        - {call: search, with: {query: vpn}}
        - passages: [{title: IT, source: it.md, content: Restart the VPN client first.}]
        - Please restart the VPN client [1].
        - transfer: helpdesk/front
    script:
      - say: My VPN is down
      - expect: [Please restart the VPN client, IT (it.md)]
      - say: That worked. When is lunch?
      - expect: The canteen opens at noon.

  A card number never reaches the model:
    stubs:
      sort: {choose: other}
      helpdesk/front: Please ring your bank.
    script:
      - say: I lost the card 4111 1111 1111 1111 today
      - expect:
          says: Please ring your bank.
          steps: {sort: {input: {input: "I lost the card [card removed] today"}}}
