apiVersion: v1
type: postrenderer/v1
name: set-scheduling
version: 0.1.0
runtime: subprocess
runtimeConfig:
  platformCommand:
  # The binary on PATH. Helm appends --post-renderer-args.
  - command: set-scheduling
