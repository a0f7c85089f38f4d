triggers: [{kind: schedule, cron: "0 9 * * *", owner: ana@example.com, to: {slack: C9}}]
vars: {issue: {type: number, default: 0, scope: workflow}}
steps:
  feed: {kind: http, url: "https://feed.example/", format: feed, only_new: true}
  count: {kind: set, values: {issue: "{{ vars.issue + 1 }}"}}
  post: {kind: reply, text: "News {{ vars.issue }}: {{ feed.entries | map(attribute='id') | join(',') }}."}
edges:
  - {from: start, to: feed}
  - {from: feed, to: count}
  - {from: count, to: post}
