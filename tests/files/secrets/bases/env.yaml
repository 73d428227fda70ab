apiVersion: apps/v1
kind: Deployment
metadata:
  name: web
spec:
  selector: {matchLabels: {app: web}}
  template:
    metadata: {labels: {app: web}}
    spec:
      containers:
      - name: web
        image: web
        env:
        - name: PASSWORD
          value: MARKER7
        - {name: PASSWORD, value: "a,MARKER7"}
        - value: &token MARKER7
          name: TOKEN
        - name: KEY
          value: |
            one
            MARKER7
        imagePullPolicy: Sometimes
      - {name: Side, image: web, env: [{name: A, value: MARKER7}, {name: B, value: *token}]}
