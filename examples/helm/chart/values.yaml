image: example.com/local-volume-provisioner:2.8
storageClass: local-disks
diskFolder: /mnt/disks
