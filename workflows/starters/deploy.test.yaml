channel: C0DEPLOYS

people:
  ana: {roles: [oncall]}

tests:
  Whoever is on call approves a deploy:
    stubs:
      ship: {status: 202}
    script:
      - say: run deploy
      - say: the latest
      - expect: Like v1.4.2
      - say: v1.4.2
      - expect: {dm: ana, says: Sam wants to deploy v1.4.2 to production., requests: {ship: []}}
      - approve: ana
      - expect:
          says: v1.4.2 is on its way to production.
          requests:
            ship: {method: POST, body: {version: v1.4.2, requester: Sam, approver: ana@example.com}}

  A deploy that is not confirmed is not sent again:
    stubs:
      ship: {status: 503}
    script:
      - say: run deploy
      - say: v1.4.2
      - approve: ana
      - expect: The deploy service did not confirm v1.4.2.

  A rejection deploys nothing:
    script:
      - say: run deploy
      - say: v1.4.2
      - {reject: ana, reason: It is Friday}
      - expect: "Nothing was deployed: It is Friday"

  Two hours without a decision deploy nothing:
    script:
      - say: run deploy
      - say: v1.4.2
      - wait: 2h
      - expect: Nothing was deployed.

  It does not start in another channel:
    channel: C0RANDOM
    script:
      - say: run deploy
      - expect: {silent: false, not: "Which version?"}
