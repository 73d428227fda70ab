apiVersion: example.com/v1
kind: Runner
metadata:
  name: one
spec:
  size: huge
  env:
  - {name: PASSWORD, value: MARKER7}
  - name: TOKEN
    value: MARKER7
  secret: {apiVersion: v1, kind: Secret, stringData: {password: MARKER7}}
