# Invented for the manual: no such model exists, and nothing here was measured.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: kestrel-agg-h200
spec:
  components:
    - name: Frontend
      type: frontend
      podTemplate:
        spec:
          containers:
            - name: main
              image: example/sglang-runtime:1.0
              command: [python3, -m, dynamo.frontend]
    - name: worker
      type: worker
      replicas: 1
      podTemplate:
        spec:
          nodeSelector: {nvidia.com/gpu.product: NVIDIA-H200}
          containers:
            - name: main
              image: example/sglang-runtime:1.0
              command: [python3, -m, dynamo.sglang]
              args: [--model-path, example/Kestrel-VL]
              resources: {limits: {nvidia.com/gpu: "2"}}
