# Fine as a new object, and refused as a change: a Deployment's selector
# cannot be changed. Take the version out of matchLabels, in both
# manifests.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
      version: v2
  template:
    metadata:
      labels:
        app: web
        version: v2
    spec:
      containers:
      - name: web
        image: example.com/web:v2
