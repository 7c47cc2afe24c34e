version: 1
prizes:
  - name: {en: Cinema ticket, zh: 电影票}
    stock: 12
    total: 100
    odds: 100%
    picture: drop.svg
    vouchers: tickets.csv
