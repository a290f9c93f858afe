apiVersion: v2
name: shop
version: 1.2.0
dependencies:
- {name: cache, version: 0.1.0, alias: sessions, condition: sessions.enabled}
