# Invented for the manual: no such model exists, and nothing here was measured.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: heron-agg-b200
spec:
  components:
    - name: Frontend
      type: frontend
      podTemplate:
        spec:
          containers:
            - name: main
              image: example/vllm-runtime:1.0
              command: [python3, -m, dynamo.frontend, --router-mode, kv]
    - name: worker
      type: worker
      replicas: 2
      podTemplate:
        spec:
          nodeSelector: {nvidia.com/gpu.product: NVIDIA-B200}
          containers:
            - name: main
              image: example/vllm-runtime:1.0
              command: [python3, -m, dynamo.vllm]
              args: [--model, example/Heron-70B-NVFP4]
              resources: {limits: {nvidia.com/gpu: "2"}}
