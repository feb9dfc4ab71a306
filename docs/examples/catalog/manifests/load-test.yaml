# Invented for the manual: no such model exists, and nothing here was measured.
apiVersion: batch/v1
kind: Job
metadata:
  name: heron-load-test
spec:
  template:
    spec:
      restartPolicy: Never
      containers:
        - name: aiperf
          image: example/aiperf:1.0
          env: [{name: ENDPOINT, value: "heron-disagg-b200-frontend:8000"}]
