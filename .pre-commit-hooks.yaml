# The folders to look at go in args. pre-commit would pass only the staged files, and a kustomize
# patch is known as one only if its kustomization is among the inputs.
- id: set-scheduling
  name: set-scheduling
  description: Write the configured scheduling constraints into the manifests.
  entry: set-scheduling --write
  language: golang
  files: \.(ya?ml|json)(\.j2)?$
  pass_filenames: false
- id: set-scheduling-check
  name: set-scheduling (check)
  description: Fail if a manifest lacks the configured scheduling constraints.
  entry: set-scheduling --check
  language: golang
  files: \.(ya?ml|json)(\.j2)?$
  pass_filenames: false
