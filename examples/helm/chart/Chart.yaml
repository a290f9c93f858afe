apiVersion: v2
name: local-volumes
description: Offers each node's spare disks as persistent volumes.
version: 0.1.0
