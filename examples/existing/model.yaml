# The cash machine of cash_machine.py. The counts are an illustration.
name: Cash machine
cost: {case: 5, step: 1, unit: min}
max_steps: 6
start: idle
states:
  idle:
    events:
      - {event: insert a card, count: 100, impact: low, to: asking, output: {contains: PIN}}
  asking:
    events:
      - event: enter the PIN
        count: 90
        impact: high
        to: menu
        findings: {pin: "1234"}
        expect: [authorised]
      - event: mistype the PIN
        count: 10
        impact: critical
        to: asking
        findings: {pin: "0000"}
        expect: {}
        output: {contains: again}
      - {event: cancel, count: 5, impact: medium, to: done, output: {equals: Goodbye}}
      - {unknown: true, count: 1, impact: high}
  menu:
    events:
      - event: withdraw
        count: 70
        impact: high
        to: done
        findings: {amount: 50}
        expect: [authorised, paid]
      - event: overdraw
        count: 5
        impact: critical
        to: menu
        findings: {amount: 5000}
        expect: [authorised]
        output: {matches: 'at most \d+'}
      - {event: see the balance, count: 25, impact: medium, to: menu, output: {contains: "200"}}
  done:
