source: fluid-cloudnative/fluid
generation: There is no observedGeneration.
cases:
  - story: A dataset is declared ahead of use and waits for someone to create a cache runtime for it.
    files: [pkg/controllers/v1alpha1/dataset/dataset_controller.go, api/v1alpha1/dataset_types.go]
    expect: quiet
    columns:
      - {name: Ufs Total Size, jsonPath: .status.ufsTotal}
      - {name: Cached, jsonPath: .status.cacheStates.cached}
      - {name: Cache Capacity, jsonPath: .status.cacheStates.cacheCapacity}
      - {name: Cached Percentage, jsonPath: .status.cacheStates.cachedPercentage}
      - {name: Phase, jsonPath: .status.phase}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: data.fluid.io/v1alpha1
      kind: Dataset
      metadata: {generation: 1}
      spec:
        mounts:
          - {name: images, mountPoint: 's3://datasets/images'}
      status:
        phase: NotBound
        conditions: []
