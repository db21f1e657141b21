source: migtools/mig-controller
generation: No observedGeneration; status.observedDigest hashes the spec.
cases:
  - story: The plan was closed after use, which removes its Ready condition.
    files: [pkg/controller/migplan/migplan_controller.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Source, jsonPath: .spec.srcMigClusterRef.name}
      - {name: Target, jsonPath: .spec.destMigClusterRef.name}
    object:
      apiVersion: migration.openshift.io/v1alpha1
      kind: MigPlan
      metadata: {generation: 9}
      spec:
        closed: true
        namespaces: [shop]
        srcMigClusterRef: {name: old}
        destMigClusterRef: {name: host}
      status:
        observedDigest: 7ac1f09e
        conditions:
          - {type: Closed, status: 'True', message: The migration plan is closed., category: Advisory}
  - story: The user cancelled a migration and the clean-up finished.
    files: [pkg/controller/migmigration/task.go, pkg/controller/migmigration/migrate.go]
    expect: quiet
    columns:
      - {name: Ready, jsonPath: '.status.conditions[?(@.type=="Ready")].status'}
      - {name: Plan, jsonPath: .spec.migPlanRef.name}
      - {name: Stage, jsonPath: .spec.stage}
      - {name: Itinerary, jsonPath: .status.itinerary}
      - {name: Phase, jsonPath: .status.phase}
    object:
      apiVersion: migration.openshift.io/v1alpha1
      kind: MigMigration
      metadata: {generation: 21}
      spec:
        canceled: true
        stage: true
        migPlanRef: {name: shop}
      status:
        phase: Completed
        observedDigest: b31d77aa
        startTimestamp: '2025-12-30T08:40:00Z'
        itinerary: Cancel
        conditions:
          - {type: Canceled, status: 'True', reason: Cancel, message: The migration has been canceled., category: Advisory,
            durable: true}
          - {type: Succeeded, status: 'True', reason: Completed, message: The migration has completed successfully.,
            category: Advisory, durable: true}
