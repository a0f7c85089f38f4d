triggers:
  - {kind: schedule, cron: "0 9 * *", owner: &ana ana@example.com}
  - {kind: schedule, cron: "0 24 * * *", timezone: Berlin, owner: *ana}
  - {kind: schedule, cron: "0 9 * * 8", timezone: Local, owner: *ana}
  - {kind: schedule, cron: "0 9 30 2 *", owner: *ana, to: {slack: "#general"}}
  - {kind: schedule, cron: "CRON_TZ=UTC 0 9 * * *", owner: *ana, to: {slack: team-news}}
  - {kind: schedule, cron: "@every 5m", owner: *ana, to: {discord: "{{ input.body.to }}"}}
  - {kind: schedule, cron: "@daily", secret_env: DESK, to: {slack: C1, discord: 12}}
  - {kind: webhook, secret_env: s3cr3t-value, cron: "@daily", owner: *ana, to: {}}
  - {kind: webhook, secret_env: DESK, owner: *ana}
  - {kind: webhook, secret_env: DESK, owner: bo@example.com}
  - {kind: schedule, cron: "@hourly", owner: *ana}
  - {kind: schedule, cron: "@hourly", owner: *ana}
  - kind: hook
    owner: *ana
    to:
      slack: #general
entry: hello
steps:
  hello: {kind: reply, text: Hi}
