source: zalando/postgres-operator
generation: There is none, and there are no conditions. The status is one word, under a key that starts with a capital.
cases:
  - story: A major upgrade waits for its window, and the status does not show it.
    files: [pkg/cluster/majorversionupgrade.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.PostgresClusterStatus}
    object:
      apiVersion: acid.zalan.do/v1
      kind: postgresql
      metadata: {generation: 2}
      spec: {teamId: a, numberOfInstances: 2, postgresql: {version: '17'}, maintenanceWindows: ['Sat:01:00-03:00']}
      status:
        PostgresClusterStatus: Running
  - story: An update never ends.
    files: [pkg/apis/acid.zalan.do/v1/const.go, pkg/cluster/cluster.go, pkg/cluster/sync.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.PostgresClusterStatus}
    object:
      apiVersion: acid.zalan.do/v1
      kind: postgresql
      metadata: {generation: 2}
      spec: {teamId: a, numberOfInstances: 2, maintenanceWindows: ['Sat:01:00-03:00']}
      status:
        PostgresClusterStatus: Updating
  - story: A healthy cluster.
    files: [pkg/apis/acid.zalan.do/v1/const.go, pkg/cluster/cluster.go, pkg/cluster/sync.go]
    expect: quiet
    columns:
      - {name: Status, jsonPath: .status.PostgresClusterStatus}
    object:
      apiVersion: acid.zalan.do/v1
      kind: postgresql
      metadata: {generation: 1}
      spec: {teamId: a, numberOfInstances: 2}
      status:
        PostgresClusterStatus: Running
  - story: The periodic sync fails, with no edit.
    files: [pkg/apis/acid.zalan.do/v1/const.go, pkg/cluster/cluster.go, pkg/cluster/sync.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.PostgresClusterStatus}
    object:
      apiVersion: acid.zalan.do/v1
      kind: postgresql
      metadata: {generation: 1}
      spec: {teamId: a, numberOfInstances: 2}
      status:
        PostgresClusterStatus: SyncFailed
  - story: Creation failed.
    files: [pkg/apis/acid.zalan.do/v1/const.go, pkg/cluster/cluster.go, pkg/cluster/sync.go]
    expect: stuck
    blame: unknown
    columns:
      - {name: Status, jsonPath: .status.PostgresClusterStatus}
    object:
      apiVersion: acid.zalan.do/v1
      kind: postgresql
      metadata: {generation: 1}
      spec: {teamId: a, numberOfInstances: 2}
      status:
        PostgresClusterStatus: CreateFailed
  - story: The name does not start with the team, which this operator is set to demand.
    files: [pkg/controller/postgresql.go]
    expect: stuck
    blame: object
    columns:
      - {name: Status, jsonPath: .status.PostgresClusterStatus}
    object:
      apiVersion: acid.zalan.do/v1
      kind: postgresql
      metadata: {generation: 1}
      spec: {teamId: a, numberOfInstances: 2}
      status:
        PostgresClusterStatus: Invalid
