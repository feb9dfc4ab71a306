# Invented for the manual: no such model exists, and nothing here was measured.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: wren-agg-h100
spec:
  components:
    - name: Frontend
      type: frontend
      podTemplate:
        spec:
          containers:
            - name: main
              image: example/vllm-runtime:1.0
              command: [python3, -m, dynamo.frontend]
    - name: worker
      type: worker
      replicas: 1
      podTemplate:
        spec:
          nodeSelector: {nvidia.com/gpu.product: NVIDIA-H100}
          containers:
            - name: main
              image: example/vllm-runtime:1.0
              command: [python3, -m, dynamo.vllm]
              args: [--model, example/Wren-8B]
              resources: {limits: {nvidia.com/gpu: "1"}}
