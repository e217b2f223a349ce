# An impact is what one failure of the event costs the shop.
name: Tea shop
currency: EUR
sessions: {count: 20000, per: month}
fault_rate: 2%
cost: {case: 30, step: 10, write: 180, unit: min, day: 8h, rate: 80}
max_steps: 12
start: home
always: {output: {not_contains: [error]}}
defaults:
  search: {impact: 0.5, tags: [search], output: {contains: teas}}
  open a tea: {impact: 1, tags: [catalogue], output: {contains: price}}
  add to basket: {impact: 4, tags: [basket], output: {contains: basket}}
states:
  home:
    stop: 150
    events:
      - {event: search, count: 520, to: results}
      - {event: open a tea, count: 210, to: tea}
      - {event: sign in, count: 100, impact: 3, to: account, tags: [accounts], output: {contains: welcome}}
      - {unknown: true, count: 20, impact: 5}
  results:
    stop: 130
    events:
      - {event: search, count: 200, to: results}
      - {event: open a tea, count: 390, to: tea}
  tea:
    stop: 290
    events:
      - {event: read reviews, count: 90, impact: 0.1, to: tea, tags: [reviews], output: {contains: stars}}
      - {event: add to basket, count: 310, to: basket}
  basket:
    stop: 110
    events:
      - {event: use a voucher, count: 45, impact: 8, to: basket, tags: [vouchers], output: {contains: discount}}
      - {event: check out, count: 200, impact: 10, to: payment, tags: [basket], output: {contains: total}}
  payment:
    events:
      - {event: pay by card, count: 150, impact: 40 EUR, to: paid, tags: [payments], data: {$.charges: 1}}
      - {event: pay by invoice, count: 35, impact: 40 EUR, to: paid, tags: [payments], data: {$.charges: 0}}
      - event: pay again after a timeout
        description: The customer is charged only once.
        count: 15
        impact: 120 EUR
        to: paid
        tags: [payments]
        data: {$.charges: 1}
  paid:
    stop: 170
    events:
      - {event: download the receipt, count: 22, impact: 1, to: done, tags: [receipts], output: {contains: receipt}}
      - {event: cancel the order, count: 8, impact: 60, to: done, tags: [refunds], output: {contains: refunded}}
  account:
    stop: 40
    events:
      - {event: track a parcel, count: 45, impact: 2, to: done, tags: [delivery], output: {contains: parcel}}
      - {event: change the address, count: 10, impact: 6, to: done, tags: [accounts], output: {contains: saved}}
      - {event: return a parcel, count: 5, impact: 30, to: done, tags: [refunds], output: {contains: label}}
  done:
