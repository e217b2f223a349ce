# A scenario tree: what can happen to your system, how likely it is, and what is at stake.
#
#   scentree check FILE                 find mistakes
#   scentree score FILE                 see what each event weighs
#   scentree plan FILE --target 80%     get the cheapest cases for that confidence
version: 1
name: My system

# Confidence is the share of the expected stake that passing tests have exercised.
measure: risk

# What testing costs: for each case, for each step, and once for writing each event's test.
cost: {case: 10, step: 2, write: 5, unit: min}

root:
  # The events that can come first. Their probabilities sum to 1.
  events:
    - event: sign in
      probability: 70%              # or 0.7, 7/10, or `rest`; `count` takes figures from a log
      impact: medium                # if it goes wrong: low, medium, high, critical, or a number
      findings: {password: right}   # the inputs that a run sends
      expect: [signed in]           # all that a rule base must then conclude
      # The events that can follow this one.
      events:
        - event: pay
          probability: 30%
          impact: critical
          tags: [payments]          # for `--must tag:payments` and `--each-tag`
          findings: {action: pay}
          expect: [signed in, paid]
          # output: {contains: receipt}   # checks a reply's text; or `equals`, or `matches`
          # verify: a receipt is shown    # for a manual test, in place of `findings` and `expect`
        - event: sign out
          probability: rest
          impact: low
          findings: {action: sign out}
          expect: {}                # nothing may be concluded

    - event: give a wrong password
      probability: 28%
      impact: high
      findings: {password: wrong}
      expect: [refused]

    # What nobody foresaw. It cannot be tested, so it keeps the confidence below 100%.
    - unknown: true
      probability: rest
      impact: high

# If sessions loop, write states in place of `root`:
#
# start: signed out
# states:
#   signed out:
#     events:
#       - {event: sign in, impact: medium, to: signed in}
#   signed in:
#     stop: 20%                     # the session ends here
#     events:
#       - {event: pay, probability: 30%, impact: critical, to: signed in}
#       - {event: sign out, probability: rest, impact: low, to: signed out}
