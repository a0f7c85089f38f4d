access:
  roles: [admn]
  members: [Ana <ana@example.com>]
  channels: ["#general"]
steps:
  templated:
    kind: approval
    message: "Go?"
    approvers: {roles: ["{{ input.message }}"], members: ["{{ run.user.email }}"]}
    expires_in: 1 week
  nobody: {kind: approval, message: "Go?", approvers: {roles: []}}
  requester: {kind: approval, message: "Go?", expires_in: 2h, on_error: continue}
edges:
  - {from: start, to: templated}
  - {from: templated, to: nobody, branch: approved}
  - {from: templated, to: end, branch: rejected}
  - {from: templated, to: end, branch: timed_out}
  - {from: nobody, to: requester, branch: approved}
  - {from: nobody, to: end, branch: rejected}
  - {from: nobody, to: end, branch: timed_out}
  - {from: requester, to: end, branch: approved}
  - {from: requester, to: end, branch: rejected}
  - {from: requester, to: end, branch: timed_out}
