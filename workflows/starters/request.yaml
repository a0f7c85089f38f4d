description: Ask for equipment, software or access, and have an admin approve it

steps:
  category:
    kind: ask
    title: New request
    ask: choice
    question: What kind of thing do you need?
    options: [Equipment, Software, Access]

  details:
    kind: ask
    title: New request
    ask: text
    question: What exactly, and what is it for?

  review:
    kind: approval
    title: Request for approval
    approvers: {roles: [admin]}
    # On, so that one admin can try this alone. A real process leaves it off.
    allow_self: true
    message: "{{ run.user.name }} asks for {{ category.answer | lower }}."
    edit: "{{ details.answer }}"
    expires_in: 3d

  granted:
    kind: reply
    title: Approved
    text: |
      Your request was approved{{ " with changes" if review.edited }}:

      {{ review.text }}

  declined:
    kind: reply
    title: Rejected
    text: 'Your request was rejected{{ ": " ~ review.reason if review.reason else "." }}'

  lapsed:
    kind: reply
    title: Expired
    text: Nobody decided within three days. Say `run request` to ask again.

edges:
  - {from: start, to: category}
  - {from: category, to: details}
  - {from: details, to: review}
  - {from: review, to: granted, branch: approved}
  - {from: review, to: declined, branch: rejected}
  - {from: review, to: lapsed, branch: timed_out}
