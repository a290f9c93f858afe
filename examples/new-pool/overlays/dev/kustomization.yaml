namespace: shop
resources:
- ../../base
