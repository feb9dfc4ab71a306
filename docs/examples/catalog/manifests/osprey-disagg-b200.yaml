# Invented for the manual: no such model exists, and nothing here was measured.
apiVersion: nvidia.com/v1beta1
kind: DynamoGraphDeployment
metadata:
  name: osprey-disagg-b200
spec:
  components:
    - name: Frontend
      type: frontend
      podTemplate:
        spec:
          containers:
            - name: main
              image: example/trtllm-runtime:1.0
              command: [python3, -m, dynamo.frontend, --router-mode, kv]
    - name: prefill
      type: prefill
      replicas: 2
      podTemplate:
        spec:
          nodeSelector: {nvidia.com/gpu.product: NVIDIA-B200}
          containers:
            - name: main
              image: example/trtllm-runtime:1.0
              command: [python3, -m, dynamo.trtllm]
              args: [--model-path, example/Osprey-Coder]
              resources: {limits: {nvidia.com/gpu: "4"}}
    - name: decode
      type: decode
      replicas: 1
      podTemplate:
        spec:
          nodeSelector: {nvidia.com/gpu.product: NVIDIA-B200}
          containers:
            - name: main
              image: example/trtllm-runtime:1.0
              command: [python3, -m, dynamo.trtllm]
              args: [--model-path, example/Osprey-Coder]
              resources: {limits: {nvidia.com/gpu: "8"}}
