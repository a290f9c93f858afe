apiVersion: kustomize.config.k8s.io/v1beta1
kind: Kustomization
namespace: shop
resources:
- app.yaml
transformers:
- scheduling.yaml
