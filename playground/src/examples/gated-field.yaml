# Valid on today's clusters. On 1.29 both gates are off: hostUsers
# vanishes without a word, and so does sleep, which leaves an empty
# handler. Try another release, or flip the gates.
apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector:
    matchLabels:
      app: web
  template:
    metadata:
      labels:
        app: web
    spec:
      hostUsers: false
      containers:
      - name: web
        image: nginx:1.27
        lifecycle:
          preStop:
            sleep:
              seconds: 5
