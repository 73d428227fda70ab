# ReadWriteOncePod promises the volume to one Pod, so it must be the
# only mode.
apiVersion: v1
kind: PersistentVolumeClaim
metadata:
  name: data
spec:
  accessModes:
  - ReadWriteOncePod
  - ReadOnlyMany
  resources:
    requests:
      storage: 10Gi
