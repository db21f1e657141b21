source: akuity/kargo
generation: On each condition; status.observedGeneration is only advanced when the Stage is Ready.
cases:
  - story: A new production Stage waits for someone to promote its first Freight.
    files: [pkg/controller/stages/regular_stages.go, api/v1alpha1/stage_types.go]
    expect: quiet
    needs_profile: true
    columns:
      - {name: Shard, jsonPath: .spec.shard}
      - {name: Current Freight, jsonPath: .status.freightSummary}
      - {name: Health, jsonPath: .status.health.status}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: kargo.akuity.io/v1alpha1
      kind: Stage
      metadata: {generation: 1}
      spec:
        requestedFreight:
          - origin: {kind: Warehouse, name: app}
            sources:
              stages: [uat]
        promotionTemplate:
          spec:
            steps:
              - {uses: git-clone}
              - {uses: git-commit}
              - {uses: git-push}
              - {uses: git-open-pr}
              - {uses: git-wait-for-pr}
      status:
        freightSummary: 0/1 Fulfilled
        conditions:
          - {type: Ready, status: 'False', reason: NoFreight, message: Stage has no current Freight, observedGeneration: 1}
          - {type: Healthy, status: Unknown, reason: NoFreight, message: Stage has no current Freight, observedGeneration: 1}
          - {type: Verified, status: Unknown, reason: NoFreight, message: Stage has no current Freight to verify,
            observedGeneration: 1}
  - story: A first promotion has opened a pull request and waits for people to review and merge it.
    files: [pkg/controller/stages/regular_stages.go, api/v1alpha1/stage_types.go]
    expect: quiet
    needs_profile: true
    columns:
      - {name: Shard, jsonPath: .spec.shard}
      - {name: Current Freight, jsonPath: .status.freightSummary}
      - {name: Health, jsonPath: .status.health.status}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: kargo.akuity.io/v1alpha1
      kind: Stage
      metadata: {generation: 1}
      spec:
        requestedFreight:
          - origin: {kind: Warehouse, name: app}
            sources:
              stages: [uat]
        promotionTemplate:
          spec:
            steps:
              - {uses: git-clone}
              - {uses: git-commit}
              - {uses: git-push}
              - {uses: git-open-pr}
              - {uses: git-wait-for-pr}
      status:
        freightSummary: 0/1 Fulfilled
        currentPromotion:
          name: prod.01jgk3.f08b2e7
          freight:
            name: f08b2e72c9
            origin: {kind: Warehouse, name: app}
        conditions:
          - {type: Ready, status: 'False', reason: ActivePromotion, message: Promotion "prod.01jgk3.f08b2e7" is
              currently Running, observedGeneration: 1}
          - {type: Promoting, status: 'True', reason: ActivePromotion, message: Promotion "prod.01jgk3.f08b2e7"
              is currently Running, observedGeneration: 1}
          - {type: Healthy, status: Unknown, reason: ActivePromotion, message: Stage has a Promotion in progress,
            observedGeneration: 1}
          - {type: Verified, status: Unknown, reason: NoFreight, message: Stage has no current Freight to verify,
            observedGeneration: 1}
  - story: The first promotion errored, so the Stage still has no Freight.
    files: [pkg/controller/stages/regular_stages.go, api/v1alpha1/stage_types.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Shard, jsonPath: .spec.shard}
      - {name: Current Freight, jsonPath: .status.freightSummary}
      - {name: Health, jsonPath: .status.health.status}
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Status, jsonPath: '.status.conditions[?(@.type=="Ready")].message'}
      - {name: Age, jsonPath: .metadata.creationTimestamp}
    object:
      apiVersion: kargo.akuity.io/v1alpha1
      kind: Stage
      metadata: {generation: 1}
      spec:
        requestedFreight:
          - origin: {kind: Warehouse, name: app}
            sources:
              stages: [uat]
        promotionTemplate:
          spec:
            steps:
              - {uses: git-clone}
              - {uses: git-commit}
              - {uses: git-push}
              - {uses: git-open-pr}
              - {uses: git-wait-for-pr}
      status:
        freightSummary: 0/1 Fulfilled
        lastPromotion:
          name: prod.01jgk3.f08b2e7
          finishedAt: '2026-01-01T06:00:00Z'
          status: {phase: Errored, message: 'step step-3 met error threshold of 1: error pushing commits to remote:
              authentication failed'}
        conditions:
          - {type: Ready, status: 'False', reason: LastPromotionErrored, message: 'step step-3 met error threshold
              of 1: error pushing commits to remote: authentication failed', observedGeneration: 1}
          - {type: Healthy, status: Unknown, reason: NoFreight, message: Stage has no current Freight, observedGeneration: 1}
          - {type: Verified, status: Unknown, reason: NoFreight, message: Stage has no current Freight to verify,
            observedGeneration: 1}
