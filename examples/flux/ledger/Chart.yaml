apiVersion: v2
name: ledger
version: 2.1.0
