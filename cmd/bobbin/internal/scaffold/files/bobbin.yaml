# Bobbin's settings. Each is optional: take the "# " off those that you need, and restart serve.
# Secrets never go here. They are in the environment, such as SLACK_BOT_TOKEN and OPENAI_API_KEY.

## The workflow for a message that names none. Without one, the bot offers a picker.
# default_workflow: hello

## A channel, by its id, can have a default of its own.
# routes:
#   - {channel: C0123456789, workflow: hello}

## List the bundled starters beside your own workflows.
# starters: true

## Every member is a viewer. Admins and editors are those whom you name.
# people:
#   - {email: you@example.com, roles: [admin]}

## The Discord servers that the bot serves. Discord needs this.
# discord:
#   guilds: ["123456789012345678"]

## Any OpenAI-compatible server. Steps use "utility" unless they name another.
# models:
#   utility: {model: gpt-4o-mini, api_key_env: OPENAI_API_KEY}
#   local: {model: llama3.2, base_url: "http://127.0.0.1:11434/v1"}

## Each folder in collections/ can be searched by everyone, unless it has readers.
# collections:
#   salaries: {readers: {roles: [admin]}}

## The private hosts that http steps may call.
# http:
#   allow: [wiki.internal]

## Roles of your own, each for the members of Slack user groups or Discord roles, as in
## oncall: {slack_groups: [S0123456789]}
roles:
