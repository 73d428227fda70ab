apiVersion: apps/v1
kind: Deployment
metadata:
  name: shop
spec:
  selector:
    matchLabels: {app: shop}
  template:
    metadata:
      labels: {app: store}
    spec:
      hostUsers: false
      containers:
        - name: shop
          image: shop:2.1
