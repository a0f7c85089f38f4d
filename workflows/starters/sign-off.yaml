name: sign-off
description: |
  Use when: a release or a merge needs a recorded go-ahead
  Triggers: "sign off the release", "are we ready to ship"
  Does: Check the working folder for a release, and ask for a sign-off
  NOT for: tagging, building or deploying; it changes nothing
mutates_checkout: false

nodes:
  # These three depend on nothing, so they run at the same time.
  - id: repository
    bash: |
      if git rev-parse --verify --quiet HEAD >/dev/null 2>&1; then echo yes; else echo no; fi

  - id: uncommitted
    bash: |
      count=0
      while read -r _; do count=$((count + 1)); done < <(git --no-optional-locks status --porcelain 2>/dev/null)
      echo "$count"

  - id: disk
    bash: |
      { read -r _; read -r _ _ _ _ used _; } < <(df -P . 2>/dev/null)
      echo "${used:-unknown}"

  - id: changes
    depends_on: [repository]
    when: $repository.output == 'yes'
    bash: |
      tag=$(git describe --tags --abbrev=0 2>/dev/null)
      git log --no-merges --max-count=15 --format='- %s' "${tag:+$tag..}HEAD"

  # It runs even if "changes" was skipped. A program reads outputs from its environment.
  - id: report
    depends_on: [uncommitted, disk, changes]
    trigger_rule: none_failed_min_one_success
    bash: |
      echo "Disk in use: $KEELSON_NODE_disk_OUTPUT"
      if [ "$KEELSON_NODE_changes_STATE" = skipped ]; then
        echo "The working folder has no git history, so there are no changes to list."
      else
        echo "Uncommitted files: $KEELSON_NODE_uncommitted_OUTPUT"
        printf '\nLatest changes since the last tag:\n%s\n' "${KEELSON_NODE_changes_OUTPUT:-none}"
      fi

  - id: decide
    depends_on: [report]
    approval:
      message: |
        $report.output

        Ready to go?

  - id: record
    depends_on: [decide]
    bash: |
      echo "Signed off${KEELSON_NODE_decide_APPROVER:+ by $KEELSON_NODE_decide_APPROVER}${KEELSON_ARGUMENTS:+: $KEELSON_ARGUMENTS}"
