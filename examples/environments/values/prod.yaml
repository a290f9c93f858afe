image: example.com/ledger:2.0
