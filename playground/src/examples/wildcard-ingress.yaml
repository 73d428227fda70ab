# v1beta1 skipped the rules under a wildcard host, so this path was
# accepted. v1 checks them.
apiVersion: networking.k8s.io/v1
kind: Ingress
metadata:
  name: shops
spec:
  rules:
  - host: "*.example.com"
    http:
      paths:
      - path: api
        pathType: Prefix
        backend:
          service:
            name: api
            port:
              number: 80
