# A deploy that runs in one channel, and is approved by whoever is on call when they click.
# In your copy, change the channel and the address, and say in bobbin.yaml who is on call:
#
#   roles:
#     oncall: {slack_groups: [S0ONCALL]}                 # or discord_roles
#   people:
#     - {email: oncall@example.com, roles: [oncall]}     # a terminal has no groups
#
# To try it there: bobbin chat deploy --channel C0DEPLOYS
description: Deploy a version once whoever is on call agrees (needs an oncall role)

access:
  channels: [C0DEPLOYS]

steps:
  version:
    kind: ask
    title: Deploy
    ask: text
    question: Which version?
    pattern: 'v?\d+\.\d+\.\d+'
    hint: Like v1.4.2

  review:
    kind: approval
    title: Deploy for approval
    approvers: {roles: [oncall]}
    message: "{{ run.user.name }} wants to deploy {{ version.answer }} to production."
    expires_in: 2h

  # A POST is sent at most once, even if the bot is killed while it waits for the answer.
  ship:
    kind: http
    title: Deploying
    url: https://ci.example.com/deploys
    # To sign in, add "credential: NAME", with that name under credentials in bobbin.yaml.
    body: {version: "{{ version.answer }}", requester: "{{ run.user.name }}", approver: "{{ review.approver }}"}
    on_error: branch

  shipped: {kind: reply, title: Deploy, text: "{{ version.answer }} is on its way to production."}
  refused: {kind: reply, title: Deploy, text: 'Nothing was deployed{{ ": " ~ review.reason if review.reason else "." }}'}
  unconfirmed:
    kind: reply
    title: Deploy
    text: The deploy service did not confirm {{ version.answer }}. Look there before you try again.

edges:
  - {from: start, to: version}
  - {from: version, to: review}
  - {from: review, to: ship, branch: approved}
  - {from: review, to: refused, branch: rejected}
  - {from: review, to: refused, branch: timed_out}
  - {from: ship, to: shipped}
  - {from: ship, to: unconfirmed, kind: error}
