people:
  ana: {roles: [admin]}

tests:
  A sure answer cites its source:
    stubs:
      lookup: {passages: [{title: Leave, source: leave.md, content: Everyone has 28 days a year.}]}
      draft: {fields: {answer: "You have 28 days [1].", sure: true}}
    script:
      - say: How much leave do I have?
      - expect: {says: ["You have 28 days [1].", Leave (leave.md)], status: succeeded}

  When it is unsure, it keeps quiet until a person has helped:
    stubs:
      lookup: {passages: []}
      draft: {fields: {answer: The handbook does not say., sure: false}}
    script:
      - say: May I bring my dog?
      - expect: {dm: ana, says: "I could not answer Sam from the handbook: May I bring my dog?"}
      - {say: "Yes, on Fridays.", as: ana}
      - say: Thank you!
      - expect: {silent: true}
      - resolve: ana
      - expect: I am back.

  The model fails, and nobody takes the question up:
    stubs:
      lookup: {passages: []}
      draft: {fail: provider}
    script:
      - say: May I bring my dog?
      - expect: {dm: ana, buttons: [Resolve]}
      - wait: 2d
      - expect: Nobody took this up in two days
