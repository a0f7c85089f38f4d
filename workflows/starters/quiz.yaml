description: A five-question quiz on staying safe at work

steps:
  round:
    kind: ask
    title: Security quiz
    ask: choice
    preface: Five quick questions. Tap an answer, or type its number.
    items:
      - question: A mail from "IT" asks you to confirm your password through a link. What do you do?
        options: [Follow the link, Reply to ask, Report it]
        correct: Report it
        explanation: Nobody who runs your account needs you to send them its password.
      - question: Which password is the hardest to guess?
        options: [Summer2024!, Five random words, Your pet's name]
        correct: Five random words
        explanation: Length and chance beat symbols in predictable places.
      - question: Your phone asks you to approve a sign-in that you did not start. What do you do?
        options: [Deny and report it, Approve it, Ignore it]
        correct: Deny and report it
        explanation: The prompt means that someone else already has your password.
      - question: You find a USB stick in the car park. Where does it go?
        options: [Into my laptop, To the security team, Into a shared PC]
        correct: To the security team
        explanation: A stick can run code the moment that it is plugged in.
      - question: You pasted an API key into a public channel. What comes first?
        options: [Delete the message, Revoke the key, Wait and see]
        correct: Revoke the key
        explanation: Deleting the message does not take back the copies.

  passed:
    kind: condition
    branches:
      - name: pass
        when: {left: "{{ round.score }}", op: gte, right: 4}

  praise:
    kind: reply
    title: Result
    text: "You passed with {{ round.score }} of {{ round.total }}. Well done!"

  encourage:
    kind: reply
    title: Result
    text: "You got {{ round.score }} of {{ round.total }}, and 4 is a pass. Say `run quiz` to try again."

edges:
  - {from: start, to: round}
  - {from: round, to: passed}
  - {from: passed, to: praise, branch: pass}
  - {from: passed, to: encourage, branch: else}
