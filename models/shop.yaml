measure: risk
root:
  events:
    - {event: search, probability: 65%, impact: 2, verify: tea is found}
    - {event: pay by card, probability: 25%, impact: 40, verify: the order is paid}
    - event: pay by voucher
      probability: 10%
      impact: 20
      verify: the voucher is used up
      stop: 95%
      events: [{event: use it again, probability: 5%, impact: 900, verify: it is refused}]
