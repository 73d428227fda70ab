# This cluster has only an IPv4 range. Add fd00:10:96::/112 to its
# service ranges, or ask for PreferDualStack and leave the families out.
apiVersion: v1
kind: Service
metadata:
  name: web
spec:
  ipFamilyPolicy: RequireDualStack
  ipFamilies: [IPv6, IPv4]
  selector:
    app: web
  ports:
  - port: 80
