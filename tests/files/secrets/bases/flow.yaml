stringData: {password: MARKER7, token: "a,MARKER7", list: 'a, MARKER7', 5: 5}
apiVersion: v1
kind: Secret
metadata: {name: Login}
