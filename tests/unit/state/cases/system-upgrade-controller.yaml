source: rancher/system-upgrade-controller
generation: These states have none.
cases:
  - story: An upgrade waits for its window.
    files: [pkg/upgrade/handle_upgrade.go]
    expect: quiet
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {generation: 4}
      spec: {window: {days: [saturday], endTime: '05:00', startTime: '01:00', timeZone: UTC}}
      status:
        conditions:
          - lastUpdateTime: '2026-12-28T00:00:00Z'
            message: current time is not within configured window
            reason: Waiting
            status: 'False'
            type: Complete
          - {lastUpdateTime: '2026-12-28T00:00:00Z', reason: PlanIsValid, status: 'True', type: Validated}
          - {lastUpdateTime: '2026-12-28T00:00:00Z', reason: Version, status: 'True', type: LatestResolved}
        latestVersion: v1.33.5-k3s1
  - story: Every node has the version.
    files: [pkg/upgrade/handle_upgrade.go]
    expect: quiet
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {generation: 4}
      status:
        conditions:
          - {lastUpdateTime: '2026-12-28T00:00:00Z', reason: Complete, status: 'True', type: Complete}
          - {lastUpdateTime: '2026-12-28T00:00:00Z', reason: PlanIsValid, status: 'True', type: Validated}
          - {lastUpdateTime: '2026-12-28T00:00:00Z', reason: Version, status: 'True', type: LatestResolved}
        latestVersion: v1.33.5-k3s1
  - story: The upgrade Job of one node has failed.
    files: [pkg/upgrade/handle_batch.go]
    expect: stuck
    blame: unknown
    object:
      apiVersion: upgrade.cattle.io/v1
      kind: Plan
      metadata: {generation: 4}
      status:
        applying: [edge-2]
        conditions:
          - lastUpdateTime: '2026-12-28T00:00:00Z'
            message: 'Job system-upgrade/apply-k3s-edge-on-edge-2-with-4c1d failed on Node edge-2: DeadlineExceeded:
              Job was active longer than specified deadline'
            reason: JobFailed
            status: 'False'
            type: Complete
          - {lastUpdateTime: '2026-12-28T00:00:00Z', reason: PlanIsValid, status: 'True', type: Validated}
          - {lastUpdateTime: '2026-12-28T00:00:00Z', reason: Version, status: 'True', type: LatestResolved}
        latestVersion: v1.33.5-k3s1
